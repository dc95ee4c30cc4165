export { type Cell, type Position, CELL_SIZE } from "./cell.js";
export { Clock, type ClockSample } from "./clock.js";
export { PathError, type PathErrorKind } from "./error.js";
export { formatMoves, type MapAxis, parseMoves } from "./moves-text.js";
export { GridPath, type PathFields } from "./path.js";
export { type Ticket, Timeline, type TimelineOptions, type Uptake } from "./timeline.js";
export { inForce, type Place, Walk, type WalkFields } from "./walk.js";
export { type MapGeometry, toCell, toWorld, type WorldPoint } from "./world.js";
