// What the queue, approval, the queue sheet and archives need to know of a kind of suggestion.
import type { MappingRelation } from "../../common/concept-mappings.js";
import type { Refusal } from "../../common/refusal.js";
import type { Queryable, Sql } from "../../db/database.js";
import type { Link } from "../../graph/edges.js";
import type { Seen } from "../../graph/history/unseen.js";
import type { Writer } from "../../graph/write.js";
import type { Approved, Item } from "../decisions.js";
import type { Identity } from "../identity.js";
import type { Proposal } from "./registry.js";

/** What a reviewer adds to the suggestions, or changes in them. */
export interface Amendments extends Seen {
  parentId?: number;
  /** The concept that a term is another name for. */
  sameAsId?: number;
  label?: string;
  /** In place of a drafted text. */
  text?: string | null;
  conceptId?: number;
  description?: string | null;
  /** Whether new concepts take over the children that they are suggested to. */
  adopt?: boolean;
  /** They take over only these children. Giving it implies `adopt`. */
  adoptIds?: number[];
  /** In place of a mapping's own. */
  relation?: MappingRelation | null;
  targetKey?: string | null;
}

export type Amendment = Exclude<keyof Amendments, keyof Seen>;

export interface KindHandler<P extends Proposal> {
  identity(proposal: P): Identity;
  /** The same proposal as it was made earlier, if it had another identity then. */
  formerly?(proposal: P): P | undefined;
  /** Absent if the proposals about one subject do not compete. */
  rivalry?: Rivalry<P>;
  /** By field of the proposal: the table whose id, or list of ids, it holds. */
  idFields: Record<string, "concepts" | "entities" | "documents" | "relation_types">;
  /** The key of another graph that it tells of. Only those who may read that one too can see it or decide on it. */
  otherGraph?(proposal: P): string;

  /** SQL for the id of the concept that the row `item` concerns. */
  concernedConcept: Sql;
  /** SQL for whether the row `item` is in a subtree, given a query of its ids. Default: whether that concept is. */
  inSubtree?(subtreeIds: Sql): Sql;
  /** SQL for whether the pending row `item` still fits the graph. While it does not, it is left out of the queue. */
  stillApplies: Sql;
  /** For people: what it is about, and what it proposes for that. */
  words(proposal: P, concernedLabel?: string): { subject: string; suggestion?: string };

  /** The proposal that the reviewer makes instead, if the amendments turn it into another. */
  amended?(proposal: P, amendments: Amendments): Proposal | undefined;
  /** The amendments that have a use for it, once it is amended. Any other is refused. */
  takes(proposal: P, amendments: Amendments): Amendment[];
  /** Checks each against the graph as it is now, and writes those that fit. `earlier` are this kind's approvals about the same subjects. */
  commit(
    writer: Writer,
    items: readonly Item<P>[],
    amendments: Amendments,
    earlier: readonly Approved<P>[],
  ): Promise<(Approved<P> | Refusal)[]>;
  /** The approvals that still stand: to give one again, with these amendments, would add nothing to the graph. */
  standing(db: Queryable, approvals: readonly Approved<P>[], amendments: Amendments): Promise<Approved<P>[]>;
  /** The edge that an approval made. */
  edgeOf?(approval: Approved<P>): Link;
  /** Approval writes nothing to the graph, so a later decision may replace it without an undo. */
  onlyRecords?: boolean;

  /** The text to store with a rejection so that training can learn from it, out of what the reviewer sent. */
  rejectedText?(proposal: P, description: string): string | undefined;
}

/** How proposals compete with all others of the same subject. Only the surest is best, and approving one supersedes the rest. */
export interface Rivalry<P extends Proposal> {
  /** Whether several of this kind can be approved for one subject. */
  allowsSeveral: boolean;
  /** Whether approving it closes its subject, which is then not queued again. */
  settles(proposal: P): boolean;
  /** The approvals that still keep their subject closed. */
  settling(db: Queryable, approvals: readonly Approved<P>[]): Promise<Approved<P>[]>;
  /** Ends the sentence "It has been approved as …". */
  approvedAs: string;
}
