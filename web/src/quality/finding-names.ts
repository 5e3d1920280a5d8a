import type { FindingKind } from "../api/generated/graphql";

export const FINDING_NAMES: Record<FindingKind, string> = {
  DUPLICATE_LABEL: "Duplicate label",
  DEPRECATED_IN_USE: "Deprecated but in use",
  REDUNDANT_EDGE: "Redundant edge",
  RELATED_ANCESTOR: "Related to an ancestor",
  WIDE_PARENT: "Very wide parent",
  MISSING_TRANSLATION: "Missing translation",
  MISSING_DEFINITION: "Missing definition",
};
