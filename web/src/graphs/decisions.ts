// Who wins the conflicts of a merge. A decision holds only for what the person saw.
import type { MergeItemsFragment } from "../api/generated/graphql";

/** Ours is the graph, and theirs is the source. */
export type Side = "ours" | "theirs";

export interface MergeDecisions {
  /** By the conflict's id, which is another once either side has changed again. So these outlast any new check. */
  each: Partial<Record<string, Side>>;
  /** For the conflicts that were too many to list. They have no ids, so it holds only at the revision that counted them. */
  unlisted?: { side: Side; revision?: number };
}
export const NO_DECISIONS: MergeDecisions = { each: {} };

/** A preview's conflicts, and the revision of the graph that it describes. */
export interface ShownConflicts extends MergeItemsFragment {
  revision?: number;
}

/** The decisions that are about these conflicts. The server refuses one about a conflict that is gone. */
export function decisionsOn({ items, revision }: ShownConflicts, { each, unlisted }: MergeDecisions): MergeDecisions {
  return {
    each: Object.fromEntries(items.map(({ id }) => [id, each[id]])),
    unlisted: unlisted?.revision === revision ? unlisted : undefined,
  };
}

export function undecidedCount(conflicts: ShownConflicts, decisions: MergeDecisions): number {
  const { items, count } = conflicts;
  const { each, unlisted } = decisionsOn(conflicts, decisions);
  return items.filter(({ id }) => !each[id]).length + (unlisted ? 0 : count - items.length);
}
