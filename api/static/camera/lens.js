// Shows the camera in a video element, but only while the page is visible.

// Without the last, a browser may crop an upright camera's picture to make it this shape.
const WANTED = { facingMode: "environment", width: 1280, height: 720, resizeMode: "none" };

/** Returns what stops the camera for good. `failed` is called if it cannot be had.
 * @type {(video: HTMLVideoElement, failed: () => void) => () => void} */
export function runCamera(video, failed) {
  /** @type {MediaStream | undefined} */
  let stream;
  let turn = 0; // a stream that arrives after its turn is not wanted any more

  function stop() {
    turn++;
    for (const track of stream?.getTracks() ?? []) track.stop();
    stream = undefined;
    video.srcObject = null;
  }

  async function follow() {
    stop();
    if (document.hidden) return;
    const mine = turn;
    try {
      const opened = await navigator.mediaDevices.getUserMedia({ video: WANTED });
      if (mine !== turn) return void opened.getTracks().map((track) => track.stop());
      stream = opened;
      stream.getVideoTracks()[0].onended = follow; // another app took it, or it was unplugged
      video.srcObject = stream;
      await video.play();
    } catch {
      if (mine === turn) failed();
    }
  }

  document.addEventListener("visibilitychange", follow);
  follow();
  return () => {
    document.removeEventListener("visibilitychange", follow);
    stop();
  };
}

/** Resolves to the frame that is showing, or to null while there is none.
 * @type {(video: HTMLVideoElement) => Promise<ImageBitmap | null>} */
export const currentFrame = async (video) =>
  video.readyState < video.HAVE_CURRENT_DATA ? null : createImageBitmap(video).catch(() => null);
