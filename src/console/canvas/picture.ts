import { contextOf, element } from "../base/dom.js";
import type { Rect } from "../base/geometry.js";
import type { GridMap } from "../map/grid-map.js";
import { colourOf } from "./palette.js";

/** One pixel for each cell of `bounds`, so that a frame is one scaled copy whatever their number. */
export interface Picture {
  readonly canvas: HTMLCanvasElement;
  readonly bounds: Rect;
}

export function blankPicture(bounds: Rect): Picture {
  return { canvas: element("canvas", { width: bounds.width, height: bounds.height }), bounds };
}

export class MapPicture implements Picture {
  readonly canvas: HTMLCanvasElement;
  readonly #pixelOfTile = new Uint32Array(256);

  constructor(readonly bounds: GridMap) {
    this.canvas = blankPicture(bounds).canvas;
    const rgba = new DataView(this.#pixelOfTile.buffer);
    for (const terrain of bounds.terrains.values()) {
      rgba.setUint32(terrain.value * 4, parseInt(`${colourOf(terrain).slice(1)}ff`, 16));
    }
    this.repaint(bounds);
  }

  repaint({ x, y, width, height }: Rect): void {
    const { cells, width: stride } = this.bounds;
    const image = new ImageData(width, height);
    const pixels = new Uint32Array(image.data.buffer);
    for (let row = 0; row < height; row++) {
      for (let column = 0; column < width; column++) {
        const tile = cells[(y + row) * stride + x + column] ?? 0;
        pixels[row * width + column] = this.#pixelOfTile[tile] ?? 0;
      }
    }
    contextOf(this.canvas).putImageData(image, x, y);
  }
}
