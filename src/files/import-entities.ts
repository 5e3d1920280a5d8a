import { locateName } from "../common/names.js";
import type { EntityRecord, ImportCounts } from "../formats/records.js";
import { obtainConcepts } from "../graph/concepts.js";
import { obtainEntities } from "../graph/entities.js";
import { insertMemberships } from "../graph/memberships.js";
import type { Writer } from "../graph/write.js";
import { type Approved, type Item, itemOf, recordDecisions, storedAbout } from "../suggestions/decisions.js";
import { type ConceptProposal, digest } from "../suggestions/proposal.js";

/** Creates the entities and their concepts where they are new, and keeps each reviewed row as decisions. */
export async function importEntities(writer: Writer, records: readonly EntityRecord[]): Promise<ImportCounts> {
  const { ids, created, described } = await obtainEntities(writer, records);
  const conceptIdOf = await obtainConcepts(
    writer,
    records.flatMap(({ concepts }) => concepts),
  );
  const linked = await insertMemberships(
    writer,
    records.flatMap(({ concepts }, row) =>
      concepts.map((label) => ({ entityId: ids[row], conceptId: conceptIdOf(label), origin: "IMPORTED" as const })),
    ),
  );

  const [approved, rejected] = [new Map<string, Approved<ConceptProposal>>(), new Map<string, Item<ConceptProposal>>()];
  records.forEach(({ name, description = "", concepts, rejectedConcepts }, row) => {
    if (!rejectedConcepts) return;
    const entityId = ids[row];
    const decisionOn = (text: string): Item<ConceptProposal> => {
      // A phrase that the description lacks is still remembered, with an empty span.
      const span = locateName(text, description) ?? { start: 0, end: 0, text };
      const proposal = { kind: "CONCEPT", name, descriptionHash: digest(description), entityId, span } as const;
      return itemOf({ graphId: writer.graph.id, modelId: null, proposal });
    };
    for (const item of rejectedConcepts.map(decisionOn)) rejected.set(item.fingerprint, item);
    for (const label of concepts) {
      const item = decisionOn(label);
      approved.set(item.fingerprint, { ...item, outcome: { entityId, conceptId: conceptIdOf(label) } });
    }
  });
  for (const fingerprint of approved.keys()) rejected.delete(fingerprint);

  const stored = await storedAbout(writer.tx, writer.graph.id, [...approved.values(), ...rejected.values()]);
  const statusOf = ({ fingerprint }: Item): string | undefined => stored.get(fingerprint)?.status;
  const newlyApproved = [...approved.values()].filter((item) => statusOf(item) !== "APPROVED");
  const newlyRejected = [...rejected.values()].filter(
    (item) => statusOf(item) !== "APPROVED" && statusOf(item) !== "REJECTED",
  );
  await recordDecisions(writer, "APPROVED", newlyApproved);
  await recordDecisions(writer, "REJECTED", newlyRejected);

  const decided = new Set([...newlyApproved, ...newlyRejected].map(({ proposal }) => proposal.entityId));
  const existing = [...new Set(ids)].filter((id) => !created.has(id));
  const updated = existing.filter((id) => described.has(id) || linked.has(id) || decided.has(id)).length;
  return { created: created.size, updated, unchanged: existing.length - updated };
}
