import { sql } from "../../db/database.js";
import type { KindHandler } from "./handler.js";
import { answerIdentity, type ListedTerm, overruled } from "./term.js";

/** A term does not belong in the graph. */
export type DismissalProposal = ListedTerm & { kind: "DISMISSAL" };

export const dismissalHandler: KindHandler<DismissalProposal> = {
  identity: (proposal) => answerIdentity(proposal, ["DISMISSAL"]),
  rivalry: {
    allowsSeveral: false,
    settles: () => true,
    settling: (_db, approvals) => Promise.resolve([...approvals]),
    approvedAs: "not belonging in the graph",
  },
  idFields: { synonymOfIds: "concepts" },
  concernedConcept: sql`NULL`,
  stillApplies: sql`true`,
  words: ({ label }) => ({ subject: label }),
  amended: overruled,
  takes: () => [],
  commit: (_writer, items) => Promise.resolve(items.map((item) => ({ ...item, outcome: {} }))),
  standing: (_db, approvals) => Promise.resolve([...approvals]),
  onlyRecords: true,
};
