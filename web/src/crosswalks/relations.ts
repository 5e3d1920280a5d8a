// The console's words and keys for what a concept is to its target.
import type { MappingRelation } from "../api/generated/graphql";

interface RelationWords {
  /** Stands between the concept and its target. */
  title: string;
  key?: string;
}

export const RELATIONS: Record<MappingRelation, RelationWords> = {
  EXACT: { title: "Same as", key: "s" },
  CLOSE: { title: "Close to", key: "l" },
  BROAD: { title: "Falls under", key: "f" },
  NARROW: { title: "Includes", key: "i" },
  RELATED: { title: "Related to" },
  NONE: { title: "No match", key: "x" },
};

/** Such as "falls under Fruit". The name is absent if the target has gone. */
export function mappingClaim(relation: MappingRelation, targetName = "a concept that is gone"): string {
  const words = RELATIONS[relation].title.toLowerCase();
  return relation === "NONE" ? words : `${words} ${targetName}`;
}

export const REPLACING = "It or its target has changed since it was mapped. Approving replaces that mapping.";
