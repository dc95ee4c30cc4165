export { type Cell, type Position, CELL_SIZE } from "./cell.js";
export { PathError, type PathErrorKind } from "./error.js";
export { GridPath, type PathFields } from "./path.js";
export { inForce, type Place, Walk, type WalkFields } from "./walk.js";
export { type MapGeometry, toWorld } from "./world.js";
