// Shows the camera in a video element, but only while the page is visible.

/** @typedef {{bitmap: ImageBitmap, at: number}} Frame With its second. */

// Without the last, a browser may crop an upright camera's picture to make it this shape.
const WANTED = { facingMode: "environment", width: 1280, height: 720, resizeMode: "none" };
/** @type {ImageBitmapOptions} */
const THUMBNAIL = { resizeWidth: 160, resizeQuality: "medium" };
const THUMBNAIL_MS = 200; // a hand takes twice as long to the next sheet
const MOST_THUMBNAILS = 40;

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
 * @type {(video: HTMLVideoElement, options?: ImageBitmapOptions) => Promise<Frame | null>} */
export async function currentFrame(video, options) {
  if (video.readyState < video.HAVE_CURRENT_DATA) return null;
  const at = performance.now() / 1000;
  const bitmap = await createImageBitmap(video, options).catch(() => null);
  return bitmap && { bitmap, at };
}

/** Takes thumbnails of the camera's picture until `work` is over, and resolves to them.
 * @type {(video: HTMLVideoElement, work: Promise<unknown>) => Promise<Frame[]>} */
export async function thumbnailsDuring(video, work) {
  /** @type {Promise<Frame | null>[]} */
  const taken = [];
  const take = () => taken.length < MOST_THUMBNAILS && taken.push(currentFrame(video, THUMBNAIL));
  const timer = setInterval(take, THUMBNAIL_MS);
  await work.finally(() => clearInterval(timer));
  return (await Promise.all(taken)).filter((frame) => frame !== null);
}
