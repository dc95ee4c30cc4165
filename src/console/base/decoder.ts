export {
  type Cell,
  CELL_SIZE,
  formatMoves,
  GridPath,
  inForce,
  type Place,
  Timeline,
  Walk,
  type WalkFields,
} from "../../../clients/typescript/src/decoder/index.js";
export {
  fromBase64,
  fromBase64url,
  toBase64,
} from "../../../clients/typescript/src/decoder/base64.js";
export { cellText, sameCell } from "../../../clients/typescript/src/decoder/cell.js";
export { compassOf } from "../../../clients/typescript/src/decoder/moves-text.js";
export { cellAfter, runsOf } from "../../../clients/typescript/src/decoder/runs.js";
