import { setImmediate as nextTurn } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { type ConceptText, distinctTexts } from "../common/concept-texts.js";
import { quoted } from "../common/refusal.js";
import { counted } from "../common/text.js";
import { jsonRows, readAll, sql } from "../db/database.js";
import type { ConceptRecord, ImportCounts, Warnings } from "../formats/records.js";
import { type Concept, insertConcepts, replaceTexts } from "./concepts.js";
import { importEdges } from "./import-edges.js";
import type { Writer } from "./write.js";

const EXAMPLES = 5;

type Stored = Pick<Concept, "id" | "key" | "label" | "texts" | "deprecated" | "replacedById">;

/** Creates the concepts whose keys are new, and updates the others. With `prune`, the graph keeps only what the file has. */
export async function importTaxonomy(
  writer: Writer,
  records: ConceptRecord[],
  warnings: Warnings,
  prune: boolean,
): Promise<ImportCounts> {
  const { tx, graph } = writer;
  const stored = await readAll<Stored>(
    tx,
    sql`SELECT id, key, label, texts, deprecated, replaced_by_id FROM concepts WHERE graph_id = ${graph.id} ORDER BY id`,
  );
  const unlisted = new Map(stored.map((concept) => [concept.key, concept]));
  const ids = new Map(stored.map(({ key, id }) => [key, id]));
  const [created, matched]: [ConceptRecord[], [ConceptRecord, Stored][]] = [[], []];
  for (const record of records) {
    const concept = unlisted.get(record.key);
    if (concept) matched.push([record, concept]);
    else created.push(record);
    unlisted.delete(record.key);
  }

  for (const { key, line, texts } of created) {
    if (!texts.some(({ kind }) => kind === "PREFERRED_LABEL"))
      warnings.flaw(line, `${quoted(key)} has no label.`, "It goes by its id.");
  }
  (await insertConcepts(writer, created)).forEach((id, index) => ids.set(created[index].key, id));
  const absent = [...unlisted.values()];
  if (prune) {
    await tx.$executeRaw`DELETE FROM concepts WHERE id = ANY(${absent.map(({ id }) => id)}::int[])`;
    for (const { key } of absent) ids.delete(key);
  }

  const reworded = await importTexts(writer, matched, prune);
  const retired = await importDeprecations(writer, records, ids, warnings);
  const edges = await importEdges(writer, records, ids, warnings, prune);
  const changedIds = new Set([...reworded.ids, ...retired, ...edges.changedIds]);
  const updated = matched.filter(([, { id }]) => changedIds.has(id)).length;

  const missing = { concepts: absent.length, edges: edges.missing, texts: reworded.missing, removed: prune };
  if (missing.concepts + missing.edges + missing.texts > 0) {
    const examples =
      absent.length > 0
        ? ` (such as ${absent
            .slice(0, EXAMPLES)
            .map(({ label }) => quoted(label))
            .join(", ")})`
        : "";
    const what = new Intl.ListFormat("en-GB").format([
      ...(missing.concepts > 0 ? [counted(missing.concepts, "concept") + examples] : []),
      ...(missing.edges > 0 ? [counted(missing.edges, "edge")] : []),
      ...(missing.texts > 0 ? [counted(missing.texts, "text")] : []),
    ]);
    warnings.note(
      undefined,
      `The file lacks ${what} of the graph. ${prune ? "They are removed." : "They stay: import with prune to remove them."}`,
    );
  }
  return { created: created.length, updated, unchanged: matched.length - updated, missing };
}

/** The file replaces the label, definition and so on of each language that it has them in. Other texts are missing from it. */
async function importTexts(
  writer: Writer,
  matched: [ConceptRecord, Stored][],
  prune: boolean,
): Promise<{ ids: number[]; missing: number }> {
  const reworded: Stored[] = [];
  let missing = 0;
  for (const [index, [{ texts: given }, concept]] of matched.entries()) {
    if (index % 10_000 === 0) await nextTurn();
    const isGiven = (text: ConceptText): boolean => given.some((other) => isDeepStrictEqual(other, text));
    const isReplaced = ({ kind, language }: ConceptText): boolean =>
      (kind === "PREFERRED_LABEL" || kind === "DEFINITION") &&
      given.some((other) => other.kind === kind && other.language === language);
    const lacking = concept.texts.filter((text) => !isGiven(text) && !isReplaced(text));
    missing += lacking.length;
    const kept = concept.texts.filter((text) => isGiven(text) || (!prune && lacking.includes(text)));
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
  warnings: Warnings,
): Promise<number[]> {
  const retiredIds = new Set(
    (await tx.concept.findMany({ where: { graphId: graph.id, deprecated: true }, select: { id: true } })).map(
      ({ id }) => id,
    ),
  );
  const stated = records.filter(
    ({ key, deprecated }) => deprecated === true || (deprecated === false && retiredIds.has(ids.get(key) ?? 0)),
  );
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
