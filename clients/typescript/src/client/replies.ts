// Checks what a server sends, and gives it the decoder's types.

import { toBinary } from "@bufbuild/protobuf";

import { GridPath } from "../decoder/path.js";
import { decodeWalks } from "../decoder/timeline.js";
import { type GridPath as PathMessage, TimelineSchema } from "../generated/octway/v1/path_pb.js";
import * as pb from "../generated/octway/v1/service_pb.js";
import { ServiceError } from "./error.js";
import type * as api from "./messages.js";

export function checkCount(name: string, results: ArrayLike<unknown>, due: number): void {
  if (results.length !== due) throw badReply(`has ${results.length} ${name}, and not ${due}`);
}

export function readRoute({ path, ...route }: pb.Route): api.Route {
  return path ? { ...route, path: readPath(path) } : route;
}

export function readStage({ map, mapHash, route, link }: pb.Stage): api.Stage {
  if (!route?.path) throw badReply("has a stage with no path");
  return { map, mapHash, route: { ...route, path: readPath(route.path) }, link };
}

export function readCourse({ ending, timeline }: pb.Course): api.Course {
  const walks = timeline?.walks.length ? decodeWalks(toBinary(TimelineSchema, timeline)) : [];
  return { ending, walks };
}

export function readView(reply: api.Reply<pb.ViewReply>): api.ViewReply {
  const { x, y, width, height, seen, mapHash } = reply;
  checkCount("bytes of seen cells", seen, Math.ceil((width * height) / 8));
  const sees: api.ViewReply["sees"] = (cell) => {
    const [i, j] = [cell.x - x, cell.y - y];
    if (!isIndex(i, width) || !isIndex(j, height)) return false;
    const bit = j * width + i;
    return ((seen[bit >>> 3] ?? 0) & (1 << (bit & 7))) !== 0;
  };
  return { x, y, width, height, seen, mapHash, sees };
}

function readPath(path: PathMessage): GridPath {
  const { start = { x: 0, y: 0 }, goal = { x: 0, y: 0 } } = path;
  return new GridPath({ ...path, start, goal });
}

function isIndex(index: number, length: number): boolean {
  return Number.isInteger(index) && index >= 0 && index < length;
}

function badReply(fault: string): ServiceError {
  return new ServiceError(pb.ErrorCode.INTERNAL, `the server's reply ${fault}`);
}
