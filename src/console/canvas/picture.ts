import type { Cell } from "../base/decoder.js";
import { contextOf, element } from "../base/dom.js";
import type { Rect } from "../base/geometry.js";
import type { GridMap, Terrain } from "../map/grid-map.js";

/** One pixel for each cell of `bounds`, so that drawing it is one scaled copy. */
export interface Picture {
  readonly canvas: HTMLCanvasElement;
  readonly bounds: Rect;
}

export type Rgba = readonly [red: number, green: number, blue: number, alpha: number];

function blankCanvas({ width, height }: Rect): HTMLCanvasElement {
  return element("canvas", { width, height });
}

/** Clear, but for the cells that `paint` colours. */
export function pictureOf(
  bounds: Rect,
  paint: (colour: (cell: Cell, rgba: Rgba) => void) => void,
): Picture {
  const image = new ImageData(bounds.width, bounds.height);
  paint(({ x, y }, rgba) =>
    image.data.set(rgba, 4 * ((y - bounds.y) * bounds.width + x - bounds.x)),
  );
  const canvas = blankCanvas(bounds);
  contextOf(canvas).putImageData(image, 0, 0);
  return { canvas, bounds };
}

export class MapPicture implements Picture {
  readonly canvas: HTMLCanvasElement;
  readonly #pixelOfTile = new Uint32Array(256);

  /** A colour is #rrggbb or #rrggbbaa. */
  constructor(
    readonly bounds: GridMap,
    colourOf: (terrain: Terrain) => string,
  ) {
    this.canvas = blankCanvas(bounds);
    const rgba = new DataView(this.#pixelOfTile.buffer);
    for (const terrain of bounds.terrains.values()) {
      rgba.setUint32(terrain.value * 4, parseInt(colourOf(terrain).slice(1).padEnd(8, "f"), 16));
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
