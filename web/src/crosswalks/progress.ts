// Where each concept stands in a crosswalk.
import type { CrosswalkProgressQuery } from "../api/generated/graphql";

export type ReadCrosswalk = NonNullable<NonNullable<CrosswalkProgressQuery["graph"]>["crosswalk"]>;

/** Each concept is in one of these. A pending answer counts before anything else. */
export const STATE_TITLES = {
  waiting: "Waiting",
  broken: "Broken",
  unmapped: "Unmapped",
  mapped: "Matched",
  gap: "Only broader",
  noMatch: "No match",
};
export type State = keyof typeof STATE_TITLES;

/** The states that leave something to do. */
export const OPEN_STATES: State[] = ["waiting", "broken", "unmapped"];

/** By key. Those that are absent are unmapped. */
export function statesOf(crosswalk: ReadCrosswalk): Map<string, State> {
  // The later ones overrule the earlier.
  const lists: [State, string[]][] = [
    ["mapped", crosswalk.mappedKeys],
    ["gap", crosswalk.gapKeys],
    ["noMatch", crosswalk.noMatchKeys],
    ["broken", crosswalk.brokenKeys],
    ["waiting", crosswalk.waitingKeys],
  ];
  return new Map(lists.flatMap(([state, keys]) => keys.map((key) => [key, state] as const)));
}
