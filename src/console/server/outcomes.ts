const REASONS: Partial<Record<string, string>> = {
  OUTCOME_UNREACHABLE: "there is no way from the start to the goal",
  OUTCOME_OUT_OF_BOUNDS: "the start or the goal is off the map",
  OUTCOME_START_BLOCKED: "the start is blocked, or the agent does not fit there",
  OUTCOME_GOAL_BLOCKED: "the goal is blocked, or the agent fits nowhere that counts as arriving",
  OUTCOME_NODE_LIMIT: "the search reached the server's node limit",
  OUTCOME_COST_LIMIT: "the way costs more than the request allows",
  FAULT_MALFORMED: "disagrees with its own goal or step count",
  FAULT_OUT_OF_BOUNDS: "leaves the map",
  FAULT_BLOCKED: "is blocked",
  FAULT_CORNER: "cuts a corner",
  FAULT_DIRECTION: "takes a direction that this agent lacks",
};

export const FOUND = "OUTCOME_FOUND";
export const LEGAL = "FAULT_NONE";
export const MALFORMED = "FAULT_MALFORMED";

/** An Outcome or a Fault in plain words. */
export function explain(name: string): string {
  return REASONS[name] ?? name;
}
