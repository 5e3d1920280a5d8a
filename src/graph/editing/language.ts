// Changing a graph's language, and taking that back.
import { chunks } from "../../common/collections.js";
import { baseLanguage, canonicalLanguage } from "../../common/languages.js";
import { Refusal } from "../../common/refusal.js";
import { type Change, type Graph, ROWS_PER_STATEMENT } from "../../db/database.js";
import { createCollation } from "../collation.js";
import { type Concept, defaultLabel, replaceTexts } from "../concepts.js";
import { requireGraph } from "../graphs.js";
import { RELABELLED } from "../history/history-tables.js";
import { type Author, writeGraph, type Writer, type Written } from "../write.js";

export async function changeLanguage(author: Author, key: string, tag: string): Promise<Written<{ graph: Graph }>> {
  const { id } = await requireGraph(author.db, key);
  const language = canonicalLanguage(tag);
  const { change } = await writeGraph(author, id, "EDIT", async (writer) => {
    const former = writer.graph.language;
    await confirmLanguage(writer);
    if (language === former) {
      await refreshLabels(writer);
      writer.summarise(`Chose the labels for ${language} again`);
    } else {
      await setLanguage(writer, language);
      writer.summarise(`Changed the language from ${former} to ${language}`);
    }
    return {};
  });
  return { change, graph: await requireGraph(author.db, key) };
}

/** The part of undoing a change that restoring its rows does not do. */
export async function undoLanguage(writer: Writer, change: Change, laterIdsInForce: readonly number[]): Promise<void> {
  const { tx, graph } = writer;
  const later = await tx.change.findMany({
    where: { graphId: graph.id, revision: { gt: change.revision }, formerLanguage: { not: null } },
    orderBy: { revision: "desc" },
  });
  if (change.formerLanguage === null) {
    // The restored rows have the labels of the language of their time.
    if (later.length > 0) await refreshLabels(writer);
    return;
  }
  const blockingChange = later.find(({ id }) => laterIdsInForce.includes(id));
  if (!blockingChange) return setLanguage(writer, change.formerLanguage);
  const message =
    blockingChange.undoesId === change.id
      ? `This change has been undone already, in revision ${blockingChange.revision}.`
      : `Revision ${blockingChange.revision} changed the language again. Undo that first.`;
  throw new Refusal("CONFLICT", message, ["changeId"], { blockingChange });
}

/** Somebody has stated the language, so no file will change it. */
export async function confirmLanguage({ tx, graph }: Writer): Promise<void> {
  await tx.graph.update({ where: { id: graph.id }, data: { isLanguageAssumed: false } });
}

export async function setLanguage(writer: Writer, language: string): Promise<void> {
  const { tx, graph, changeId } = writer;
  await tx.change.update({ where: { id: changeId }, data: { formerLanguage: graph.language } });
  await tx.model.updateMany({
    where: { graphId: graph.id, language: null },
    data: { language: baseLanguage(graph.language) },
  });
  const inNewLanguage = await tx.graph.update({ where: { id: graph.id }, data: { language } });
  await refreshLabels({ ...writer, graph: inNewLanguage });
  // Last, since its lock holds up every other graph that needs a collation.
  await createCollation(tx, language);
}

/**
 * Derives the default labels, and the names that begin with them, anew. The history keeps which concepts this touched, for
 * all who follow the graph, but keeps their rows apart: no text has changed, and they would only stand in the way of undoing.
 */
async function refreshLabels(writer: Writer): Promise<void> {
  const { tx, graph, changeId } = writer;
  const all = await tx.concept.findMany({ where: { graphId: graph.id }, select: { id: true } });
  // With no change set, the triggers record nothing, so the effects are written here instead.
  await tx.$executeRaw`SELECT set_config('taxograft.change_id', '', true)`;
  for (const batch of chunks(all, ROWS_PER_STATEMENT)) {
    const concepts = await tx.$queryRaw<Pick<Concept, "id" | "key" | "label" | "texts">[]>`
      SELECT id, key, label, texts FROM concepts WHERE id = ANY(${batch.map(({ id }) => id)}::int[])`;
    const stale = concepts.filter(({ key, label, texts }) => label !== defaultLabel(key, texts, graph.language));
    if (stale.length === 0) continue;
    const conceptIds = stale.map(({ id }) => id);
    // The grouping keeps each effect to at most a thousand rows.
    await tx.$executeRaw`
      INSERT INTO change_effects (change_id, table_name, row_ids, concept_ids, before)
      SELECT ${changeId}, ${RELABELLED}, array_agg(id), '{}', jsonb_agg(concepts) FROM concepts
      WHERE id = ANY(${conceptIds}::int[]) GROUP BY id / 1000`;
    await replaceTexts(writer, stale);
    await tx.changeEffect.create({ data: { changeId, tableName: "concepts", rowIds: [], conceptIds, before: [] } });
  }
  await tx.$executeRaw`SELECT set_config('taxograft.change_id', ${String(changeId)}, true)`;
}
