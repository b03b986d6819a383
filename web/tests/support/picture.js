import { execFileSync } from "node:child_process";

import { PNG } from "pngjs";

export class Picture {
  /** `at(x, y)` gives red, green and blue. */
  constructor(width, height, at) {
    Object.assign(this, { width, height, at });
  }

  static fromPng(bytes) {
    const { width, height, data } = PNG.sync.read(Buffer.from(bytes));
    return new Picture(width, height, (x, y) => [0, 1, 2].map((part) => data[4 * (y * width + x) + part]));
  }

  static ofDisplay() {
    const dump = execFileSync("xwd", ["-root", "-silent"], { maxBuffer: 1 << 26 });
    const field = (index) => dump.readUInt32BE(4 * index);
    const [start, pixel, row] = [field(0) + 12 * field(19), field(11) / 8, field(12)];
    return new Picture(field(4), field(5), (x, y) => [2, 1, 0].map((part) => dump[start + y * row + x * pixel + part]));
  }

  *pixels([left, top, right, bottom] = [0, 0, this.width, this.height]) {
    for (let y = top; y < bottom; y++) {
      for (let x = left; x < right; x++) {
        yield { x, y, color: this.at(x, y) };
      }
    }
  }

  /** The mean of each pixel's brightest part, from 0 to 255. */
  brightness(area) {
    return mean(Array.from(this.pixels(area), ({ color }) => Math.max(...color)));
  }

  /** Whether some pixels are near a colour, as those of thin letters are. */
  shows(hex) {
    return this.#columnsOf(hex, 24).length > 3;
  }

  /** How far to the right the pixels of a colour lie, or NaN if there are only a few. */
  columnOf(hex) {
    const columns = this.#columnsOf(hex, 3);
    return columns.length > 50 ? mean(columns) : NaN;
  }

  #columnsOf(hex, tolerance) {
    const [wanted, columns] = [[hex >> 16, (hex >> 8) & 255, hex & 255], []];
    for (const { x, color } of this.pixels()) {
      if (color.every((part, index) => Math.abs(part - wanted[index]) < tolerance)) {
        columns.push(x);
      }
    }
    return columns;
  }
}

function mean(values) {
  return values.reduce((sum, value) => sum + value) / values.length;
}
