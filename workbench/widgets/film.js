import { paint } from "./pictures.js";

const PERIOD_MS = 2400;
const WHITE = 4095;

const SRGB = Uint8Array.from({ length: WHITE + 1 }, (_, level) => {
  const linear = level / WHITE;
  const encoded = linear > 0.0031308 ? 1.055 * linear ** (1 / 2.4) - 0.055 : 12.92 * linear;
  return Math.round(255 * encoded);
});

// A film is a still background under a moving veil, under a still foreground. See `Frames.packed`.
export class Film {
  constructor(buffer) {
    const values = new Float32Array(buffer);
    let taken = 0;
    function take(length) {
      taken += length;
      return values.subarray(taken - length, taken);
    }
    [this.size, this.count, this.gain] = take(3);
    this.back = take(this.size ** 2);
    this.front = take(this.size ** 2);
    this.rows = take(this.count * this.size);
    this.columns = take(this.count * this.size);
    this.grey = new Uint8Array(this.size ** 2);
  }

  // It goes out and back, easing at the ends.
  frameAt(ms) {
    const phase = (2 * Math.PI * ms) / PERIOD_MS;
    const share = (1 - Math.cos(phase)) / 2;
    return Math.round(share * (this.count - 1));
  }

  timeOf(frame) {
    const share = frame / (this.count - 1);
    const phase = Math.acos(1 - 2 * share);
    return (phase * PERIOD_MS) / (2 * Math.PI);
  }

  draw(canvas, frame) {
    const { size, back, front, grey } = this;
    const columns = this.columns.subarray(frame * size);
    for (let y = 0; y < size; y++) {
      const strength = this.gain * this.rows[frame * size + y];
      for (let x = 0; x < size; x++) {
        const pixel = y * size + x;
        const luminance = front[pixel] || back[pixel] * (1 + strength * columns[x]);
        const level = (Math.min(luminance, 1) * WHITE + 0.5) | 0;
        grey[pixel] = SRGB[level];
      }
    }
    paint(canvas, grey, size);
    canvas.dataset.frame = frame;
  }
}
