import type { Session } from "./session.js";
import type { Settings } from "./settings.js";

/** By setting, why the server would refuse it in the present mode. */
export function faultsOf({ settings, catalog }: Session): Partial<Record<keyof Settings, string>> {
  const { mode, size, range, minRange, radius, movement } = settings;
  const within = (...modes: Settings["mode"][]) => modes.includes(mode);
  const past = (what: string, value: number, limit: string) =>
    value > catalog.limit(limit) &&
    `${what} is past this server's limit of ${catalog.limit(limit)}`;
  const arrives = within("path", "edit", "travel");
  const faults = {
    size:
      !within("view", "paste") &&
      (past("The size", size, "agent_size") ||
        (within("group") && size > 1 && "The units of a group have size 1")),
    range: arrives && past("The range", range, "range"),
    minRange: arrives && minRange > range && "The least range is above the range",
    radius: within("view") && past("The radius", radius, "range"),
    movement:
      within("flow", "group") && movement === "any_angle" && "This needs four or eight ways",
  };
  return Object.fromEntries(Object.entries(faults).filter(([, fault]) => fault));
}
