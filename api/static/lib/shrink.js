// Makes a photo small enough to send quickly. Drawing it afresh also leaves its location behind.

/** @typedef {{image: string, width: number, height: number}} Photo A small copy, as a data URL,
 *   and the size of the photo in which the corners of its sheets are given. */

// Five sheets in a photo read as well at a third of this, which leaves room for eight.
const MOST_PIXELS = 6e6;
const QUALITY = 0.88;
const PREVIEW_PIXELS = 8e5;
// Of a TIFF or a PDF, a browser would draw only the first page.
const ONE_PICTURE = /^image\/(jpeg|png|webp|heic|heif|avif)$/;

/** @type {(image: ImageBitmap | HTMLCanvasElement, pixels: number) => HTMLCanvasElement} */
function drawn(image, pixels) {
  const zoom = Math.min(1, Math.sqrt(pixels / (image.width * image.height)));
  const canvas = document.createElement("canvas");
  canvas.width = Math.round(image.width * zoom);
  canvas.height = Math.round(image.height * zoom);
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.fillStyle = "white";
  pen.fillRect(0, 0, canvas.width, canvas.height);
  // Against fingerprinting, some browsers give back noise for whatever is drawn.
  if (pen.getImageData(0, 0, 2, 2).data.some((value) => value < 250)) throw new Error("no canvas");
  pen.imageSmoothingQuality = "high";
  pen.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas;
}

/** What the browser cannot draw is sent as it is, and has no preview.
 * @param {Blob} file
 * @returns {Promise<{blob: Blob, photo?: Photo}>} */
export async function shrunk(file) {
  if (!ONE_PICTURE.test(file.type)) return { blob: file };
  try {
    const image = await createImageBitmap(file);
    const canvas = drawn(image, MOST_PIXELS);
    image.close();
    const blob = await new Promise((resolve) => canvas.toBlob(resolve, "image/jpeg", QUALITY));
    const preview = drawn(canvas, PREVIEW_PIXELS).toDataURL("image/jpeg", 0.75);
    const photo = { image: preview, width: canvas.width, height: canvas.height };
    return blob ? { blob, photo } : { blob: file };
  } catch {
    return { blob: file };
  }
}
