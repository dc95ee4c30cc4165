export {
  type Cell,
  CELL_SIZE,
  GridPath,
  Walk,
} from "../../clients/typescript/src/decoder/index.js";
export { cellText, sameCell } from "../../clients/typescript/src/decoder/cell.js";
export { cellAfter, runsOf } from "../../clients/typescript/src/decoder/runs.js";
