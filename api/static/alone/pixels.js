// The loops over pixels for `scanner/read/seam/browser.py`, as `js_pixels`. In a browser, NumPy
// takes ten times as long over them. Each fills its last argument.

/** @typedef {Uint8Array} Bytes */

/** Averages each 2 by 2 block.
 * @type {(image: Bytes, width: number, channels: number, into: Bytes) => void} */
export function halve(image, width, channels, into) {
  const [row, halfRow] = [width * channels, (width >> 1) * channels];
  for (let to = 0, top = 0; to < into.length; top += 2 * row)
    for (let left = top, end = to + halfRow; to < end; left += 2 * channels)
      for (let i = left; i < left + channels; i++)
        into[to++] =
          (image[i] + image[i + channels] + image[i + row] + image[i + row + channels] + 2) >> 2;
}

/** Samples an RGB image at each (x, y).
 * @type {(image: Bytes, width: number, outside: Bytes, points: Float32Array, into: Bytes) => void} */
export function remap(image, width, outside, points, into) {
  for (let i = 0, at = 0; i < points.length; i += 2, at += 3)
    sample(image, width, image.length / 3 / width, outside, points[i], points[i + 1], into, at);
}

/** Makes one picture of that many columns through each 3 by 3 matrix.
 * @type {(image: Bytes, width: number, outside: Bytes, matrices: Float64Array, columns: number,
 *   into: Bytes) => void} */
export function warp(image, width, outside, matrices, columns, into) {
  const height = image.length / 3 / width;
  const rows = into.length / 3 / columns / (matrices.length / 9);
  for (let first = 0, at = 0; first < matrices.length; first += 9) {
    const [a, b, c, d, e, f, g, h, i] = matrices.subarray(first, first + 9);
    for (let y = 0; y < rows; y++)
      for (let x = 0; x < columns; x++, at += 3) {
        const near = 1 / (g * x + h * y + i);
        sample(
          image,
          width,
          height,
          outside,
          (a * x + b * y + c) * near,
          (d * x + e * y + f) * near,
          into,
          at,
        );
      }
  }
}

/** Interpolates one pixel linearly, to a 1024th of a pixel.
 * @type {(image: Bytes, width: number, height: number, outside: Bytes, x: number, y: number,
 *   into: Bytes, at: number) => void} */
function sample(image, width, height, outside, x, y, into, at) {
  if (!(x >= 0 && y >= 0 && x < width - 1 && y < height - 1))
    return sampleEdge(image, width, height, outside, x, y, into, at);
  const across = (x * 1024) | 0;
  const down = (y * 1024) | 0;
  const first = 3 * ((down >> 10) * width + (across >> 10));
  for (let i = first, j = first + 3 * width; i < first + 3; i++, j++) {
    const upper = (image[i] << 10) + (image[i + 3] - image[i]) * (across & 1023);
    const lower = (image[j] << 10) + (image[j + 3] - image[j]) * (across & 1023);
    into[at++] = ((upper << 10) + (lower - upper) * (down & 1023) + (1 << 19)) >> 20;
  }
}

/** The same where some of the four neighbours are outside the image. @type {typeof sample} */
function sampleEdge(image, width, height, outside, x, y, into, at) {
  const near = x > -1 && y > -1 && x < width && y < height;
  for (let channel = 0; channel < 3; channel++) {
    let value = outside[channel];
    for (let corner = 0; near && corner < 4; corner++) {
      const column = Math.floor(x) + (corner & 1);
      const row = Math.floor(y) + (corner >> 1);
      if (column < 0 || row < 0 || column >= width || row >= height) continue;
      const weight = (1 - Math.abs(x - column)) * (1 - Math.abs(y - row));
      value += weight * (image[3 * (row * width + column) + channel] - outside[channel]);
    }
    into[at + channel] = value + 0.5;
  }
}
