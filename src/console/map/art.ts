import { fromBase64 } from "../base/decoder.js";
import { inverse, type Transform } from "../base/transform.js";
import { getArt } from "../server/api.js";
import type { GridMap } from "./grid-map.js";

/** A map as its editor shows it. */
export interface Art {
  readonly image: ImageBitmap;
  /** From the image's pixels to columns and rows. */
  readonly toTiles: Transform;
}

/** None if the map has none, or if its file no longer holds this version. */
export async function fetchArt({ name, hash }: GridMap): Promise<Art | undefined> {
  const { reply, mapHash } = await getArt(name);
  if (!reply.png || !reply.projection || mapHash !== hash) return undefined;
  const image = await createImageBitmap(new Blob([new Uint8Array(fromBase64(reply.png))]));
  return { image, toTiles: inverse(reply.projection) };
}
