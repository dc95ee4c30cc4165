import { fetchMap, type GridMap } from "../../map/grid-map.js";
import { Refusal } from "../../server/api.js";
import type { Catalog } from "../../server/catalog.js";
import type { Pasted } from "../../server/messages.js";

const NOT_FOUND = 404;

/** The name of the served map that a pasted path was found on: by its hash, and then by its name. */
export function servedName({ map, mapHash }: Pasted, catalog: Catalog): string | undefined {
  const alike = catalog.maps.filter(({ hash }) => hash === mapHash);
  // `octway find` names a map for its file alone, and a server adds its folder and its level.
  const namesake = alike.find(({ name }) => `/${name}/`.includes(`/${map}/`));
  return (alike.find(({ name }) => name === map) ?? namesake ?? alike[0] ?? catalog.find(map))
    ?.name;
}

/** A map that came with the request, or that the server holds only by its hash. */
export async function fetchUnnamed(pasted: Pasted): Promise<GridMap | undefined> {
  const { mapHash } = pasted;
  const data = (pasted.find ?? pasted.check)?.world?.data;
  if (!mapHash) return undefined;
  try {
    return await fetchMap(mapHash, data ? { data } : { mapHash });
  } catch (error) {
    if (error instanceof Refusal && error.status === NOT_FOUND) return undefined;
    throw error;
  }
}

/** Why a path with this grid cannot be about this map. */
export function misfit({ tiling, width, height }: Pasted, map: GridMap): string | undefined {
  if (tiling && tiling !== map.tiling.name && (width || tiling !== "square"))
    return `its grid is ${tiling}, and that of “${map.name}” is ${map.tiling.name}`;
  if ((width && width !== map.width) || (height && height !== map.height))
    return `its grid is not the ${map.width} × ${map.height} of “${map.name}”`;
  return undefined;
}
