export {
  type Cell,
  CELL_SIZE,
  GridPath,
  type Place,
  Walk,
  type WalkFields,
} from "../../clients/typescript/src/decoder/index.js";
export { fromBase64url } from "../../clients/typescript/src/decoder/base64url.js";
export { cellText, sameCell } from "../../clients/typescript/src/decoder/cell.js";
export { cellAfter, runsOf } from "../../clients/typescript/src/decoder/runs.js";
