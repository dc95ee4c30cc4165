import { contextOf, element } from "../base/dom.js";
import { cellsIn, overlap, type Rect } from "../base/geometry.js";
import type { Art } from "../map/art.js";
import { type GridMap, isDoor, isOpen } from "../map/grid-map.js";
import { drawBarriers } from "./barriers.js";
import { colourOf, INK, tintOf } from "./palette.js";
import { Pen } from "./pen.js";
import { MapPicture } from "./picture.js";
import type { Projection } from "./projection.js";

const CHUNK_PIXELS = 256;
const LEAST_EDGE_SCALE = 10;
/** A larger area has only its outline, or it would hide the map. */
const MOST_TINTED_CELLS = 16;
const LEAST_MARK_SCALE = 16;

/**
 * All that belongs to a map: its art, cells, areas, links and barriers. It is drawn in chunks, which
 * are kept while they are in view, so that panning draws only what comes into it.
 */
export class Ground {
  readonly #cells: MapPicture;
  #chunks = new Map<string, HTMLCanvasElement>();
  #zoom = "";

  constructor(
    readonly map: GridMap,
    readonly art: Art | undefined,
  ) {
    this.#cells = new MapPicture(map, art ? tintOf : colourOf);
  }

  cellsChanged(rect: Rect): void {
    this.#cells.repaint(rect);
    this.#chunks.clear();
  }

  /** The context's units are the device's pixels. */
  draw(context: CanvasRenderingContext2D, projection: Projection): void {
    const zoom = `${projection.scale} ${devicePixelRatio}`;
    if (zoom !== this.#zoom) this.#chunks.clear();
    this.#zoom = zoom;

    // Chunks are counted from the plane's origin, and laid on whole pixels so that they stay sharp.
    const origin = projection.fromPlane({ x: 0, y: 0 });
    const left = Math.round(origin.x * devicePixelRatio);
    const top = Math.round(origin.y * devicePixelRatio);
    const [x, y] = [Math.floor(-left / CHUNK_PIXELS), Math.floor(-top / CHUNK_PIXELS)];
    const width = Math.ceil((context.canvas.width - left) / CHUNK_PIXELS) - x;
    const height = Math.ceil((context.canvas.height - top) / CHUNK_PIXELS) - y;
    const side = CHUNK_PIXELS / devicePixelRatio;
    const kept = new Map<string, HTMLCanvasElement>();
    for (const at of cellsIn({ x, y, width, height })) {
      const key = `${at.x},${at.y}`;
      const corner = { x: origin.x + at.x * side, y: origin.y + at.y * side };
      const chunk =
        this.#chunks.get(key) ??
        this.#drawChunk(projection.cropped({ ...corner, width: side, height: side }));
      kept.set(key, chunk);
      context.drawImage(chunk, left + at.x * CHUNK_PIXELS, top + at.y * CHUNK_PIXELS);
    }
    this.#chunks = kept;
  }

  #drawChunk(projection: Projection): HTMLCanvasElement {
    const { map, art } = this;
    const chunk = element("canvas", { width: CHUNK_PIXELS, height: CHUNK_PIXELS });
    const context = contextOf(chunk);
    context.scale(devicePixelRatio, devicePixelRatio);
    const pen = new Pen(context, projection);
    if (art) {
      pen.fill(map, INK.floor);
      pen.art(art);
    }
    pen.picture(this.#cells);
    pen.grid(map);
    if (art) drawWallEdges(pen, map);
    for (const area of map.areas) tint(pen, area, isDoor(area) ? INK.door : INK.area);
    for (const link of map.links) {
      tint(pen, link, INK.link);
      if (pen.scale >= LEAST_MARK_SCALE && overlap(link, pen.visible))
        pen.text(link, "»", INK.link, pen.scale * 0.7);
    }
    drawBarriers(pen, map);
    return chunk;
  }
}

/** A tint alone is lost on art of its own colour. */
function drawWallEdges(pen: Pen, map: GridMap): void {
  if (pen.scale < LEAST_EDGE_SCALE) return;
  const walls = [...cellsIn(overlap(map, pen.visible))].filter((cell) => !isOpen(map, cell));
  const sides = walls.flatMap((cell) => map.tiling.sidesOf(cell));
  const edges = sides.filter(({ neighbour }) => isOpen(map, neighbour)).map(({ ends }) => ends);
  pen.strokes(edges, INK.shut, 1.5);
}

function tint(pen: Pen, rect: Rect, colour: string): void {
  if (rect.width * rect.height <= MOST_TINTED_CELLS) pen.fill(rect, `${colour}30`);
  pen.outline(rect, colour);
}
