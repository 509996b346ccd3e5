"""The viewfinder in Chromium, whose fake camera plays a simulated sweep over and over."""

import pytest
from filming import film
from playwright.sync_api import expect
from sites import PATIENCE_MILLISECONDS, opened, visiting

from benchmarks.static_host import StaticHost
from benchmarks.viewfinder import fake_camera

pytest_plugins = ["sites"]

PATIENT = {"timeout": PATIENCE_MILLISECONDS}
_START_NIGHT = """async (names) => {
    const { startNight } = await import("./static/night/night.js");
    const { change } = await import("./static/night/changes.js");
    const night = startNight();
    for (const name of names)
        change(night, "players", { method: "POST", route: "/players", body: { name } });
    location.hash = night.address;
}"""
_SPIES = """
    Object.assign(window, { buzzes: 0, cameras: [], outlined: new Set() });
    navigator.vibrate = () => buzzes++;
    const open = navigator.mediaDevices?.getUserMedia.bind(navigator.mediaDevices);
    if (open) navigator.mediaDevices.getUserMedia = async (wish) => {
        const stream = await open(wish);
        cameras.push(...stream.getTracks());
        return stream;
    };
    new MutationObserver(() => {
        const texts = (all) => [...document.querySelectorAll(all)].map((each) => each.textContent);
        for (const total of texts(".finder-sure text")) outlined.add(total);
        if (document.querySelector(".finder")) window.tally = texts(".finder-total");
    }).observe(document, { subtree: true, childList: true, characterData: true });
"""
# A headless page is never hidden, so this says that it is.
_HIDE = """(value) => {
    Object.defineProperty(document, "hidden", { value, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
}"""
_FILMING = "cameras.some((each) => each.readyState === 'live')"


@pytest.fixture(scope="module")
def clip():
    return film("round-the-table", seed=2, size=(1280, 720), rest=1.55)


@pytest.fixture(scope="module")
def me(site, clip, tmp_path_factory):
    folder = tmp_path_factory.mktemp("viewfinder")
    flags = fake_camera(clip, folder, rate=4)
    with StaticHost(site) as host, visiting(host, folder / "profile", flags) as me:
        me.page.add_init_script(_SPIES)
        yield opened(me.page, host.url)
    (folder / "camera.y4m").unlink()


def start_night(me, *names, permissions=("camera",)):
    me.page.context.clear_permissions()
    me.page.context.grant_permissions(permissions)
    me.page.evaluate(_START_NIGHT, names)
    me.settle()


def test_one_sweep_gives_four_totals_and_the_winner_with_no_tap(me, clip):
    start_night(me, "Owl", "Fox", "Hare", "Wren")
    me.tap("Scan the sheets")
    expect(me(".finder-totals li")).to_have_count(4)
    expect(me(".finder")).to_have_count(0, **PATIENT)
    me.settle()
    totals = sorted((sheet.total for sheet in clip.sheets), reverse=True)
    expect(me(".result .row")).to_contain_text([str(total) for total in totals])
    expect(me(".result .row").first).to_contain_text("wins")
    assert sorted(map(int, me.page.evaluate("tally")), reverse=True) == totals
    assert set() < {*map(int, me.page.evaluate("[...outlined]"))} <= {*totals}
    assert me.page.evaluate("buzzes") > 0
    assert not me.page.evaluate(_FILMING)


def test_a_hidden_page_stops_the_camera_and_a_closed_one_keeps_what_was_read(me):
    start_night(me)
    night = me.page.url
    me.page.evaluate("location.hash = '#camera'")
    total = me(".finder-total").first.inner_text()
    me.page.evaluate(_HIDE, True)
    assert not me.page.evaluate(_FILMING)
    me.page.evaluate(_HIDE, False)
    me.page.wait_for_function(f"() => {_FILMING}")
    expect(me(".finder-total").first).to_have_text(total)
    me.page.goto("about:blank")
    me.page.goto(night)
    expect(me(".result")).to_contain_text(total, **PATIENT)


def test_over_plain_http_a_photo_can_be_taken(me):
    """A browser there has no `mediaDevices`."""
    me.page.evaluate('Object.defineProperty(navigator, "mediaDevices", { configurable: true })')
    start_night(me)
    expect(me.page.get_by_label("Take a photo")).to_have_attribute("capture", "environment")
    me.page.evaluate("delete navigator.mediaDevices")


def test_without_permission_a_photo_can_be_taken(me):
    start_night(me, permissions=())
    me.tap("Scan the sheets")
    expect(me("body")).to_contain_text("The live camera is not available")
    expect(me(".finder")).to_have_count(0)
    expect(me.page.get_by_label("Take a photo")).to_have_attribute("capture", "environment")
