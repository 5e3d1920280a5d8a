import { randomUUID } from "node:crypto";
import { chunks, groupBy, unique } from "../common/collections.js";
import { bestText, type ConceptText, untaggedTexts } from "../common/concept-texts.js";
import { foldName } from "../common/names.js";
import { quoted, Refusal } from "../common/refusal.js";
import { cleanDefinition, cleanKey, cleanLabel, isStorable } from "../common/text.js";
import {
  type Concept as ConceptRow,
  jsonRows,
  type Queryable,
  queryRows,
  ROWS_PER_STATEMENT,
  sql,
} from "../db/database.js";
import { insertEdges } from "./edges.js";
import { requireGraph } from "./graphs.js";
import { type Author, writeGraph, type Writer, type Written } from "./write.js";

export type Concept = Omit<ConceptRow, "texts"> & { texts: ConceptText[] };

export interface NewConcept {
  key?: string;
  texts: ConceptText[];
}

export async function conceptsById(db: Queryable, ids: readonly number[]): Promise<Map<number, Concept>> {
  const rows = await queryRows<Concept>(db, sql`SELECT * FROM concepts WHERE id = ANY(${ids}::int[])`);
  return new Map(rows.map((concept) => [concept.id, concept]));
}

export async function conceptByKey(db: Queryable, graphId: number, key: string): Promise<Concept | null> {
  if (!isStorable(key)) return null;
  return (await db.concept.findUnique({ where: { graphId_key: { graphId, key } } })) as Concept | null;
}

/** With `graphId`, a concept of another graph counts as missing. */
export async function requireConcept(db: Queryable, id: number, field: string[], graphId?: number): Promise<Concept> {
  const concept = (await conceptsById(db, [id])).get(id);
  if (concept && concept.graphId === (graphId ?? concept.graphId)) return concept;
  throw new Refusal(
    "NOT_FOUND",
    concept ? `${quoted(concept.label)} is in another graph.` : "There is no such concept.",
    field,
  );
}

/** A concept with no label goes by the end of its key. */
function defaultLabel(key: string, texts: readonly ConceptText[], language: string): string {
  return bestText(texts, "PREFERRED_LABEL", [language])?.value ?? /[^/#]+(?=[/#]*$)/.exec(key)?.[0] ?? key;
}

/** The columns that follow from a concept's texts. */
function derived(key: string, texts: ConceptText[], language: string): Pick<Concept, "label" | "texts" | "names"> {
  const label = defaultLabel(key, texts, language);
  const labels = texts.filter(({ kind }) => kind.endsWith("_LABEL")).map(({ value }) => value);
  return { label, texts, names: unique([label, ...labels].map(foldName)) };
}

/** Returns the new ids, in order. */
export async function insertConcepts({ tx, graph }: Writer, concepts: readonly NewConcept[]): Promise<number[]> {
  const ids: number[] = [];
  for (const batch of chunks(concepts, ROWS_PER_STATEMENT)) {
    const rows = batch.map(({ key = randomUUID(), texts }) => ({ key, ...derived(key, texts, graph.language) }));
    const inserted = await tx.$queryRaw<{ id: number }[]>`
      INSERT INTO concepts (graph_id, key, label, texts, names)
      SELECT ${graph.id}, * FROM ${jsonRows(rows, "key text, label text, texts jsonb, names text[]")}
      RETURNING id`;
    ids.push(...inserted.map(({ id }) => id));
  }
  return ids;
}

export async function replaceTexts(
  { tx, graph }: Writer,
  concepts: readonly Pick<Concept, "id" | "key" | "texts">[],
): Promise<void> {
  for (const batch of chunks(concepts, ROWS_PER_STATEMENT)) {
    const rows = batch.map(({ id, key, texts }) => ({ id, ...derived(key, texts, graph.language) }));
    await tx.$executeRaw`
      UPDATE concepts SET (label, texts, names) = (given.label, given.texts, given.names)
      FROM ${jsonRows(rows, "id int, label text, texts jsonb, names text[]")} WHERE concepts.id = given.id`;
  }
}

/** By folded name: the concepts that have it as a label or a synonym. Those that prefer it come first, then the oldest. */
export async function conceptsNamed(
  db: Queryable,
  graphId: number,
  folded: readonly string[],
): Promise<Map<string, Concept[]>> {
  const rows = await queryRows<Concept & { name: string }>(
    db,
    sql`
      SELECT concepts.*, name FROM (SELECT DISTINCT unnest(${folded}::text[])) AS given(name)
      CROSS JOIN LATERAL (SELECT * FROM concepts WHERE names @> ARRAY[name] OFFSET 0) AS concepts
      WHERE graph_id = ${graphId}
      ORDER BY names[1] <> name, id`,
  );
  return groupBy(rows, ({ name }) => name);
}

/** The concept that goes by each label, which is created if there is none. */
export async function obtainConcepts(writer: Writer, labels: readonly string[]): Promise<(label: string) => number> {
  const spellings = groupBy(labels, foldName);
  const known = await conceptsNamed(writer.tx, writer.graph.id, [...spellings.keys()]);
  const ids = new Map([...known].map(([folded, [concept]]) => [folded, concept.id]));
  const missing = [...spellings].filter(([folded]) => !ids.has(folded));
  const created = await insertConcepts(
    writer,
    missing.map(([, [label]]) => ({ texts: untaggedTexts(cleanLabel(label)) })),
  );
  missing.forEach(([folded], index) => ids.set(folded, created[index]));
  return (label) => ids.get(foldName(label)) as number;
}

export async function createConcept(
  author: Author,
  input: { graph: string; label: string; key?: string | null; definition?: string | null; parentIds: number[] },
): Promise<Written<{ concept: Concept }>> {
  const label = cleanLabel(input.label);
  const texts = untaggedTexts(label, cleanDefinition(input.definition));
  const key = input.key == null ? undefined : cleanKey(input.key);
  const graph = await requireGraph(author.db, input.graph);

  return writeGraph(author, graph.id, "EDIT", async (writer) => {
    const holder = key && (await conceptByKey(writer.tx, graph.id, key));
    if (holder)
      throw new Refusal("DUPLICATE", `The key ${quoted(key)} already belongs to ${quoted(holder.label)}.`, ["key"]);
    for (const [index, id] of input.parentIds.entries()) {
      await requireConcept(writer.tx, id, ["parentIds", `${index}`], graph.id);
    }
    const [childId] = await insertConcepts(writer, [{ key, texts }]);
    await insertEdges(
      writer,
      unique(input.parentIds).map((parentId) => ({ parentId, childId, origin: "EDITED" })),
    );
    writer.summarise(`Created ${quoted(label)}`);
    return { concept: await requireConcept(writer.tx, childId, []) };
  });
}
