import { unique } from "../common/collections.js";
import { locateName } from "../common/names.js";
import type { EntityRecord, ImportCounts } from "../formats/records.js";
import { setCategories } from "../graph/entities/entities.js";
import type { Writer } from "../graph/write.js";
import { type Approved, type Item, itemOf, recordDecisions, storedAbout } from "../suggestions/decisions.js";
import { type ConceptProposal, digest } from "../suggestions/proposal.js";
import type { Crossing } from "./crosswalks/through.js";
import { declareColumns } from "./feed-columns.js";
import { updateValues, withValues } from "./feed-values.js";
import { importFacts } from "./import-facts.js";
import { digestsByEntity, rememberRows } from "./last-rows.js";
import { type EntityLink, linkEntities } from "./link-entities.js";
import { type MatchedRow, matchEntities } from "./match-entities.js";
import { separateMergedRows, updateSurvivors } from "./merged-rows.js";
import type { Upload } from "./parsing/parsers.js";
import { joinFeed, pruneEntities } from "./prune-entities.js";

/** Creates or updates the entities, files them under their concepts, and keeps each reviewed row as decisions. */
export async function importEntities(
  writer: Writer,
  { records: given, skippedKeys = [] }: { records: readonly EntityRecord[]; skippedKeys?: string[] },
  { options, warnings }: Pick<Upload, "options" | "warnings">,
  crossing?: Crossing,
): Promise<ImportCounts> {
  const { source: feed, prune, attributes } = options;
  const columns = await declareColumns(writer, given, attributes ?? "", warnings);
  const valued = columns.length > 0 ? await withValues(given, columns, warnings) : given;
  const fed = feed ? valued.map((record) => ({ ...record, feeds: [feed] })) : valued;
  const { records, mergedRows } = await separateMergedRows(writer, fed, warnings);
  const matches = await matchEntities(writer, records, warnings);
  const { created, changed } = matches;
  for (const id of await updateSurvivors(writer, mergedRows, warnings)) changed.add(id);
  const rows = [...matches.rows, ...mergedRows];
  const digests = await digestsByEntity(rows);
  // The digests are of the supplier's categories, so a new mapping does not count as a changed row.
  const filed = { ...matches, rows: (await crossing?.translate(rows)) ?? rows, digests };
  const { links, changed: relinked } = await linkEntities(writer, filed, options, warnings);
  await rememberRows(writer, digests);
  const decided = await recordReviews(writer, rows, links);

  // A new entity with a key has got its category, its values and its feed already.
  const unsettled = matches.rows.filter(({ entityId, key }) => !key || !created.has(entityId));
  const categories = unsettled.flatMap(({ entityId, category }) => (category ? [[entityId, category] as const] : []));
  for (const id of await setCategories(writer, new Map(categories.toReversed()))) changed.add(id);
  if (columns.length > 0) {
    for (const id of await updateValues(writer, unsettled, { columns, prune }, warnings)) changed.add(id);
    for (const row of mergedRows.filter((own) => own.attributes?.length))
      for (const id of await updateValues(writer, [row], { columns, prune: false }, warnings)) changed.add(id);
  }
  if (feed)
    await joinFeed(
      writer,
      feed,
      [...unsettled, ...mergedRows].map(({ entityId }) => entityId),
    );
  const removedEntities = prune ? await pruneEntities(writer, { rows, skippedKeys, feed }, warnings) : undefined;
  // After pruning, so that no row is related to an entity that is about to go.
  for (const id of await importFacts(writer, { rows: matches.rows, mergedRows }, prune, warnings)) changed.add(id);

  const existing = unique(rows.map(({ entityId }) => entityId)).filter((id) => !created.has(id));
  const updated = existing.filter((id) => changed.has(id) || relinked.has(id) || decided.has(id)).length;
  return { created: created.size, updated, unchanged: existing.length - updated, removedEntities };
}

/** Returns the ids of the entities that have new decisions. */
async function recordReviews(
  writer: Writer,
  rows: readonly MatchedRow[],
  links: readonly EntityLink[][],
): Promise<Set<number | undefined>> {
  const approved = new Map<string, Approved<ConceptProposal>>();
  const rejected = new Map<string, Item<ConceptProposal>>();
  rows.forEach(({ entityId, name, description = "", rejectedConcepts }, rowIndex) => {
    if (!rejectedConcepts) return;
    const decisionOn = (text: string): Item<ConceptProposal> => {
      // A phrase that the description lacks is still remembered, with an empty span.
      const span = locateName(text, description) ?? { start: 0, end: 0, text };
      const proposal = { kind: "CONCEPT", name, descriptionHash: digest(description), entityId, span } as const;
      return itemOf({ graphId: writer.graph.id, modelId: null, proposal });
    };
    for (const item of rejectedConcepts.map(decisionOn)) rejected.set(item.fingerprint, item);
    for (const { conceptId, phrase } of links[rowIndex]) {
      const item = decisionOn(phrase);
      approved.set(item.fingerprint, { ...item, outcome: { entityId, conceptId } });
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

  return new Set([...newlyApproved, ...newlyRejected].map(({ proposal }) => proposal.entityId));
}
