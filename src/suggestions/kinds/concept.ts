import { unique } from "../../common/collections.js";
import { foldName, locateName, type TextSpan } from "../../common/names.js";
import { quoted, Refusal } from "../../common/refusal.js";
import { type Entity, sql } from "../../db/database.js";
import { entitiesById, rewriteEntities } from "../../graph/entities/entities.js";
import { insertMemberships } from "../../graph/entities/memberships.js";
import { obtainMeantConcepts } from "../../graph/phrases.js";
import type { Writer } from "../../graph/write.js";
import type { Approved, Item } from "../decisions.js";
import { digest } from "../identity.js";
import { descriptionOf } from "../names/namings.js";
import { type AboutEntity, findProposedEntities, storeNewEntities, unstoredText } from "./about-entity.js";
import type { Amendments, KindHandler } from "./handler.js";
import { stillMembers } from "./membership.js";
import { ENTITY_EXISTS } from "./references.js";

/** Make a span of an entity's description one of its concepts. */
export type ConceptProposal = AboutEntity & {
  kind: "CONCEPT";
  span: TextSpan;
  /** The concept that the span meant when it was queued. Approval looks again. */
  meantId?: number;
};

type Extraction = Item<ConceptProposal>;

export const conceptHandler: KindHandler<ConceptProposal> = {
  identity({ entityId, name, descriptionHash, span }) {
    const subject = digest("CONCEPT", entityId ?? [name, descriptionHash]);
    const folded = foldName(span.text);
    return { subject, fingerprint: digest(subject, folded), folded };
  },
  // The first approval stores the entity, which gives all the spans of its description another subject.
  formerly: (proposal) => (proposal.entityId ? { ...proposal, entityId: undefined } : undefined),
  idFields: { entityId: "entities", meantId: "concepts" },
  concernedConcept: sql`item.outcome ->> 'conceptId'`,
  // It is in a subtree if its entity is, or the concept that its span names.
  inSubtree: (subtreeIds) => sql`
    (item.proposal ->> 'entityId')::int IN (SELECT entity_id FROM memberships WHERE concept_id IN (${subtreeIds}))
    OR (item.proposal ->> 'meantId')::int IN (${subtreeIds})
    OR item.folded IN (SELECT unnest(names) FROM concepts WHERE id IN (${subtreeIds}))`,
  stillApplies: ENTITY_EXISTS,
  words: ({ name, span }) => ({ subject: name, suggestion: span.text }),
  takes: () => ["label", "description"],
  commit: approveConcepts,
  standing: stillMembers,
  rejectedText: unstoredText,
};

/** Links each entity to the concept that its span names, creating either if need be, and keeps the span as evidence. */
async function approveConcepts(
  writer: Writer,
  items: readonly Extraction[],
  { label, ...amendments }: Amendments,
): Promise<(Approved<ConceptProposal> | Refusal)[]> {
  const entityOf = await findProposedEntities(writer, items, amendments);
  const drafted = await draftedDescriptions(writer, items);
  const checked = items.map((item) => {
    const found = entityOf(item);
    if (found instanceof Refusal) return found;
    const entity = drafted.get(found.id)?.after ?? found;
    const { span: proposed, descriptionHash } = item.proposal;
    const span =
      digest(entity.description) === descriptionHash ? proposed : locateName(proposed.text, entity.description ?? "");
    const gone = `The description of ${quoted(entity.name)} no longer says ${quoted(proposed.text)}.`;
    return span ? { item, entity, span } : new Refusal("STALE", gone, item.field);
  });
  const accepted = checked.flatMap((result) => (result instanceof Refusal ? [] : result));

  await rewriteEntities(writer, unique(accepted.flatMap(({ entity }) => drafted.get(entity.id) ?? [])));
  const entityIds = await storeNewEntities(
    writer,
    accepted.map(({ entity }) => entity),
  );
  const conceptIdOf = await obtainMeantConcepts(
    writer,
    accepted.map(({ span }) => label ?? span.text),
  );
  const approved = accepted.map(({ item, span }, index) => ({
    ...item,
    span,
    outcome: { entityId: entityIds[index], conceptId: conceptIdOf(label ?? span.text) },
  }));
  await insertMemberships(
    writer,
    approved.map(({ outcome, modelId, span }) => ({ ...outcome, origin: "SUGGESTED", modelId, span })),
  );
  return [...approved, ...checked.filter((result) => result instanceof Refusal)];
}

/** An entity with no description was read from its mentions. It takes those sentences, since the span is in them. */
async function draftedDescriptions(
  { tx, graph }: Writer,
  items: readonly Extraction[],
): Promise<Map<number | undefined, { before: Entity; after: Entity }>> {
  const entities = await entitiesById(
    tx,
    items.flatMap(({ proposal }) => proposal.entityId ?? []),
  );
  const drafted = new Map<number, { before: Entity; after: Entity }>();
  for (const before of entities.values()) {
    const description = before.description ? undefined : await descriptionOf(tx, graph, before);
    if (description) drafted.set(before.id, { before, after: { ...before, description } });
  }
  return drafted;
}
