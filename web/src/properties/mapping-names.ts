import type { MappingRelation } from "../api/generated/graphql";

/** Each says what the target is to the concept. */
export const MATCH_NAMES: Record<MappingRelation, string> = {
  EXACT: "Exact match",
  CLOSE: "Close match",
  BROAD: "Broader match",
  NARROW: "Narrower match",
  RELATED: "Related match",
  NONE: "No match",
};
