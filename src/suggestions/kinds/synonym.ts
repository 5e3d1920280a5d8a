import { quoted, Refusal } from "../../common/refusal.js";
import { type Queryable, sql } from "../../db/database.js";
import { conceptsById, fatesOf, goesBy } from "../../graph/concepts.js";
import type { Writer } from "../../graph/write.js";
import { addNames } from "../add-names.js";
import type { Approved, Item } from "../decisions.js";
import type { Amendments, KindHandler } from "./handler.js";
import { conceptInUse } from "./references.js";
import { answerIdentity, type ListedTerm, overruled } from "./term.js";

/** The graph has a term already, as the concept `conceptId`: make it a name of that. */
export type SynonymProposal = ListedTerm & { kind: "SYNONYM"; conceptId: number };

export const synonymHandler: KindHandler<SynonymProposal> = {
  identity: (proposal) => answerIdentity(proposal, ["SYNONYM", proposal.conceptId]),
  rivalry: { allowsSeveral: false, settles: () => true, settling: stillNamed, approvedAs: "a synonym" },
  idFields: { conceptId: "concepts", synonymOfIds: "concepts" },
  concernedConcept: sql`item.proposal ->> 'conceptId'`,
  stillApplies: conceptInUse("conceptId"),
  words: ({ label }, conceptLabel) => ({ subject: label, suggestion: conceptLabel }),
  amended: (proposal, amendments) =>
    amendments.sameAsId === proposal.conceptId ? undefined : overruled(proposal, amendments),
  takes: () => ["sameAsId", "label"],
  commit: approveSynonyms,
  standing: stillNamed,
};

async function approveSynonyms(
  writer: Writer,
  items: readonly Item<SynonymProposal>[],
  amendments: Amendments,
): Promise<(Approved<SynonymProposal> | Refusal)[]> {
  const fateOf = await fatesOf(
    writer.tx,
    items.map(({ proposal }) => proposal.conceptId),
  );
  const results = items.map((item) => {
    const { conceptId, label } = item.proposal;
    const fate = fateOf(conceptId);
    if (fate) return new Refusal("STALE", `The concept that ${quoted(label)} would name ${fate}.`, item.field);
    return { ...item, outcome: { conceptId, synonym: amendments.label ?? label } };
  });
  await addNames(
    writer,
    results.flatMap((result) => {
      if (result instanceof Refusal) return [];
      const { conceptId, synonym } = result.outcome;
      return { conceptId, names: [synonym, ...(result.proposal.spellings ?? [])] };
    }),
  );
  return results;
}

/** The approvals whose concept still goes by the name that was approved. */
async function stillNamed(
  db: Queryable,
  approvals: readonly Approved<SynonymProposal>[],
): Promise<Approved<SynonymProposal>[]> {
  const concepts = await conceptsById(
    db,
    approvals.map(({ proposal }) => proposal.conceptId),
  );
  return approvals.filter(({ proposal, outcome }) => {
    const concept = concepts.get(proposal.conceptId);
    return concept && goesBy(concept, outcome.synonym ?? proposal.label);
  });
}
