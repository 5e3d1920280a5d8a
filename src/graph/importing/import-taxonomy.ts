import { isDeepStrictEqual } from "node:util";
import { type ConceptText, distinctTexts } from "../../common/concept-texts.js";
import { quoted } from "../../common/refusal.js";
import { counted } from "../../common/text.js";
import { jsonRows, readAll, sql } from "../../db/database.js";
import { type ConceptRecord, type ImportCounts, refusalAt, type Warnings } from "../../formats/records.js";
import type { TaxonomyFile } from "../../formats/taxonomy/reading.js";
import { optionName } from "../../formats/wording.js";
import { giveWay } from "../../processes/turns.js";
import { insertConcepts, replaceTexts } from "../concepts.js";
import { importEdges } from "./import-edges.js";
import { importProperties } from "./import-properties.js";
import { pointOutRenames } from "./import-renames.js";
import { type ImportRules, ImportScope, type StoredConcept } from "./import-scope.js";
import { importSlugsAndOrders } from "./import-siblings.js";
import { reconcileTexts } from "./reconcile-texts.js";
import type { Writer } from "../write.js";

const MAX_EXAMPLES = 5;

export function conceptsOfGraph({ tx, graph }: Writer): Promise<StoredConcept[]> {
  return readAll<StoredConcept>(
    tx,
    sql`SELECT id, key, label, texts, deprecated, replaced_by_id, attributes, relations FROM concepts WHERE graph_id = ${graph.id} ORDER BY id`,
  );
}

/**
 * Creates the concepts whose keys are new, and updates the others. With `prune`, the graph keeps only what the file
 * has. The file must have been through `prepareProperties`.
 */
export async function importTaxonomy(
  writer: Writer,
  file: TaxonomyFile,
  warnings: Warnings,
  rules: ImportRules,
): Promise<ImportCounts> {
  const { prune } = rules;
  const stored = await conceptsOfGraph(writer);
  const unlisted = new Map(stored.map((concept) => [concept.key, concept]));
  const ids = new Map(stored.map(({ key, id }) => [key, id]));
  await reconcileTexts(writer, file, unlisted, warnings);
  const scope = new ImportScope(file, writer.graph.language);
  const records = recordsToImport(file, ids, warnings);
  const created: ConceptRecord[] = [];
  const matched: [ConceptRecord, StoredConcept][] = [];
  for (const record of records) {
    const concept = unlisted.get(record.key);
    if (concept) matched.push([record, concept]);
    else created.push(record);
    unlisted.delete(record.key);
  }
  const absent = [...unlisted.values()].filter((concept) => scope.coversConcept(concept));
  const uncoveredParents = [...unlisted.values()].filter((concept) => !scope.coversParent(concept));
  await pointOutRenames(writer, { records, created, stored, absent }, prune, warnings);

  for (const { key, line, texts } of created) {
    if (!texts.some(({ kind }) => kind === "PREFERRED_LABEL"))
      warnings.flaw(line, `${quoted(key)} has no label.`, "It goes by its id.");
  }
  const createdIds = await insertConcepts(writer, created);
  createdIds.forEach((id, index) => ids.set(created[index].key, id));
  if (prune) {
    await writer.tx.$executeRaw`DELETE FROM concepts WHERE id = ANY(${absent.map(({ id }) => id)}::int[])`;
    for (const { key } of absent) ids.delete(key);
  }

  const reworded = await importTexts(writer, matched, scope, prune);
  const idsWithNewStatus = await importDeprecations(writer, records, ids, scope, warnings);
  const edges = await importEdges(writer, {
    records,
    ids,
    uncoveredParentIds: new Set(uncoveredParents.map(({ id }) => id)),
    parentCoverage: file.coverage.parents,
    isSheet: file.reading.columns !== undefined,
    scope,
    rules,
    warnings,
  });
  const idsWithNewProperties = await importProperties(writer, { records, fields: file.fields, ids, rules, warnings });
  const idsWithNewSlugs = await importSlugsAndOrders(writer, { records, ids, warnings });
  const changedIds = new Set([
    ...reworded.ids,
    ...idsWithNewStatus,
    ...edges.changedIds,
    ...idsWithNewProperties,
    ...idsWithNewSlugs,
  ]);
  const updated = matched.filter(([, { id }]) => changedIds.has(id)).length;

  const missing = { concepts: absent.length, edges: edges.missing, texts: reworded.missing, removed: prune };
  // A file with fewer of the graph's concepts than it lacks is an addition, and not a new version of the whole.
  const isAddition = !prune && matched.length <= absent.length && absent.length > 0;
  if (!rules.isMerged && !isAddition) warnOfMissing(missing, absent, warnings);
  return { created: created.length, updated, unchanged: matched.length - updated, missing };
}

function warnOfMissing(
  missing: { concepts: number; edges: number; texts: number; removed: boolean },
  absent: readonly StoredConcept[],
  warnings: Warnings,
): void {
  const parts: string[] = [];
  if (missing.concepts > 0) {
    const examples = absent.slice(0, MAX_EXAMPLES).map(({ label }) => quoted(label));
    parts.push(`${counted(missing.concepts, "concept")} (such as ${examples.join(", ")})`);
  }
  if (missing.edges > 0) parts.push(counted(missing.edges, "edge"));
  if (missing.texts > 0) parts.push(counted(missing.texts, "text"));
  if (parts.length === 0) return;
  const outcome = missing.removed ? "They are removed." : "Nothing is removed.";
  warnings.note(undefined, `The file lacks ${new Intl.ListFormat("en-GB").format(parts)} of the graph. ${outcome}`);
}

/** In a partial sheet, a key that the graph lacks is likely a mistake. Without a label it makes no concept. */
function recordsToImport(
  { records, coverage }: TaxonomyFile,
  ids: Map<string, number>,
  warnings: Warnings,
): ConceptRecord[] {
  const isSheetWithoutParents = coverage.textSlots !== undefined && coverage.parents === "none";
  if (!coverage.updatesOnly && !isSheetWithoutParents) return records;
  const known = records.filter(({ key }) => ids.has(key));
  if (known.length === 0) {
    if (!coverage.updatesOnly) return records;
    throw refusalAt(
      undefined,
      `The sheet has no labels, so it can only update concepts, but the graph has none of its ids, such as ${quoted(records[0].key)}. ` +
        `Import the taxonomy first, or name the column of labels with ${optionName("labelRole")}.`,
    );
  }
  for (const { key, line } of records) {
    if (ids.has(key)) continue;
    const problem = `The graph has no concept with the id ${quoted(key)}.`;
    if (coverage.updatesOnly) warnings.flaw(line, problem, "The sheet has no label for it, so its row is left out.");
    else warnings.note(line, `${problem} It is created, at the top.`);
  }
  return coverage.updatesOnly ? known : records;
}

/** The file replaces the label, definition and so on of each language that it has them in. Other texts are missing from it. */
async function importTexts(
  writer: Writer,
  matched: [ConceptRecord, StoredConcept][],
  scope: ImportScope,
  prune: boolean,
): Promise<{ ids: number[]; missing: number }> {
  const reworded: StoredConcept[] = [];
  let missing = 0;
  for (const [{ texts: given }, concept] of matched) {
    await giveWay();
    const isGiven = (text: ConceptText): boolean => given.some((other) => isDeepStrictEqual(other, text));
    const isReplaced = ({ kind, language, value }: ConceptText): boolean =>
      (kind === "PREFERRED_LABEL" || kind === "DEFINITION" || kind === "NOTATION") &&
      given.some(
        (other) => other.kind === kind && other.language === language && (kind !== "NOTATION" || other.value === value),
      );
    const lacking = concept.texts.filter((text) => !isGiven(text) && !isReplaced(text) && scope.coversText(text));
    missing += lacking.length;
    const isPruned = (text: ConceptText): boolean => prune && lacking.includes(text);
    const kept = concept.texts.filter((text) => isGiven(text) || (!isReplaced(text) && !isPruned(text)));
    const texts = distinctTexts([...kept, ...given]);
    if (!isDeepStrictEqual(texts, concept.texts)) reworded.push({ ...concept, texts });
  }
  await replaceTexts(writer, reworded);
  return { ids: reworded.map(({ id }) => id), missing };
}

/** Returns the ids of the concepts that changed. */
async function importDeprecations(
  { tx, graph }: Writer,
  records: ConceptRecord[],
  ids: Map<string, number>,
  scope: ImportScope,
  warnings: Warnings,
): Promise<number[]> {
  const deprecatedRows = await tx.concept.findMany({
    where: { graphId: graph.id, deprecated: true },
    select: { id: true },
  });
  const deprecatedIds = new Set(deprecatedRows.map(({ id }) => id));
  const { coversSuccessors } = scope;
  const stated = records.filter(({ key, deprecated }) => {
    if (deprecated === undefined) return false;
    const wasDeprecated = deprecatedIds.has(ids.get(key) ?? 0);
    // One that stays deprecated can only change its successor.
    if (deprecated && wasDeprecated) return coversSuccessors;
    return deprecated !== wasDeprecated;
  });
  const rows = stated.map(({ key, line, deprecated, replacedBy }) => {
    const successor = deprecated && replacedBy && replacedBy !== key ? ids.get(replacedBy) : undefined;
    if (replacedBy && !successor)
      warnings.flaw(
        line,
        `${quoted(key)} cannot be replaced by ${quoted(replacedBy)}, which is no other concept.`,
        "That link is left out.",
      );
    return { id: ids.get(key), deprecated, successor };
  });
  const changed = await tx.$queryRaw<{ id: number }[]>`
    UPDATE concepts SET (deprecated, replaced_by_id) = (given.deprecated, successor)
    FROM ${jsonRows(rows, "id int, deprecated boolean, successor int")}
    WHERE concepts.id = given.id AND (concepts.deprecated, replaced_by_id) IS DISTINCT FROM (given.deprecated, successor)
    RETURNING concepts.id`;
  return changed.map(({ id }) => id);
}
