import { BLOCKED, FLOOR, type Terrain, WALL } from "../map/grid-map.js";

export const INK = {
  start: "#0b8457",
  goal: "#d6336c",
  path: "#3b4fe0",
  partial: "#c2570c",
  walker: "#ffc533",
  shut: "#d92d20",
  door: "#9a5b13",
  area: "#7048b8",
  link: "#0c8599",
  oneWay: "#e8590c",
  floor: "#f1f0e4",
  gridLine: "#252c3b1c",
  dark: "#1b2130",
  light: "#ffffff",
};

const BY_NAME: [RegExp, string][] = [
  [/water|river|sea|lake|^w$/i, "#7db7e3"],
  [/road|path|street|bridge/i, "#ebcf94"],
  [/mud|swamp|marsh|^s$/i, "#b09a7c"],
  [/grass|forest|tree|bush/i, "#9bc48a"],
  [/lava|fire/i, "#ef8a62"],
];
const OPEN_SHADES = ["#cfe0a8", "#f0c6a8", "#d9c7ea", "#b5e0d6", "#f0c2cf"];
const BLOCKED_SHADES = ["#6c7fa6", "#8a6f8e", "#5f8787", "#8c7662"];

/** As #rrggbb. */
export function colourOf({ value, name, cost }: Terrain): string {
  if (value === FLOOR) return INK.floor;
  if (value === WALL) return "#4a5368";
  const shades = cost === BLOCKED ? BLOCKED_SHADES : OPEN_SHADES;
  return (
    BY_NAME.find(([pattern]) => pattern.test(name))?.[1] ??
    shades[value % shades.length] ??
    INK.dark
  );
}

/** To go over the map's art, which shows through. */
export function tintOf(terrain: Terrain): string {
  if (terrain.value === WALL) return "#d9202055";
  if (terrain.value === FLOOR) return "#00000000";
  return terrain.cost === BLOCKED ? "#b0109055" : `${colourOf(terrain)}55`;
}

const UNIT_SHADES = ["#3b4fe0", "#d6336c", "#0b8457", "#e8590c", "#7048b8", "#0c8599"];

/** By name, so that a unit looks the same at every time and to every spectator. */
export function colourOfUnit(name: string): string {
  let hash = 0;
  for (let i = 0; i < name.length; i++) hash = (hash * 31 + name.charCodeAt(i)) >>> 0;
  return UNIT_SHADES[hash % UNIT_SHADES.length] ?? INK.dark;
}
