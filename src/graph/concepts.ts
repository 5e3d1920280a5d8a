import { randomUUID } from "node:crypto";
import { append, chunks, groupBy, unique } from "../common/collections.js";
import type { ConceptMapping } from "../common/concept-mappings.js";
import type { AttributeValue, Relation } from "../common/concept-properties.js";
import { bestText, type ConceptText, untaggedTexts } from "../common/concept-texts.js";
import { foldName, spacedName } from "../common/names.js";
import { withPlainLatin } from "../common/plain-latin.js";
import { quoted, Refusal } from "../common/refusal.js";
import { isSameName, meantBy } from "../common/same-name.js";
import { cleanDefinition, cleanKey, cleanLabel, isStorable } from "../common/text.js";
import {
  type Concept as ConceptRow,
  jsonRows,
  type Queryable,
  queryRows,
  replanAfter,
  ROWS_PER_STATEMENT,
  ROW_BY_ROW,
  sql,
} from "../db/database.js";
import { mapInTurns } from "../processes/turns.js";
import { insertEdges } from "./edges.js";
import { requireGraph } from "./graphs.js";
import type { InRelease } from "./reading/graph-state.js";
import { type Author, writeGraph, type Writer, type Written } from "./write.js";

export interface Concept
  extends
    Omit<ConceptRow, "texts" | "names" | "words" | "formerSlugs" | "attributes" | "relations" | "mappings">,
    InRelease {
  texts: ConceptText[];
  formerSlugs: string[] | null;
  attributes: AttributeValue[] | null;
  relations: Relation[] | null;
  mappings: ConceptMapping[] | null;
}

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
  if (!concept) throw new Refusal("NOT_FOUND", "There is no such concept.", field);
  if (graphId !== undefined && concept.graphId !== graphId)
    throw new Refusal("NOT_FOUND", `${quoted(concept.label)} is in another graph.`, field);
  return concept;
}

/** A concept of the writer's graph that is not deprecated. */
export async function requireCurrent({ tx, graph }: Writer, id: number, field: string[]): Promise<Concept> {
  const concept = await requireConcept(tx, id, field, graph.id);
  const fateOf = await fatesOf(tx, [id]);
  const fate = fateOf(id);
  if (fate) throw new Refusal("INVALID", `That concept ${fate}.`, field);
  return concept;
}

/** The same for a list, in one statement. Those in `exempt` pass as they are. */
export async function requireAllCurrent(
  writer: Writer,
  ids: readonly number[],
  field: string,
  exempt: readonly number[] = [],
): Promise<void> {
  const where = { id: { in: unique(ids) }, graphId: writer.graph.id, deprecated: false };
  const current = await writer.tx.concept.findMany({ where, select: { id: true } });
  const passing = new Set([...exempt, ...current.map(({ id }) => id)]);
  const index = ids.findIndex((id) => !passing.has(id));
  if (index >= 0) await requireCurrent(writer, ids[index], [field, `${index}`]);
}

/** Says what has become of each of the concepts that can no longer be used: "has been deleted". */
export async function fatesOf(db: Queryable, ids: readonly number[]): Promise<(id: number) => string | undefined> {
  const rows = await db.$queryRaw<(Pick<Concept, "id" | "label" | "deprecated"> & { replacement: string | null })[]>`
    SELECT id, label, deprecated, (SELECT label FROM concepts AS other WHERE other.id = concepts.replaced_by_id) AS replacement
    FROM concepts WHERE id = ANY(${ids}::int[])`;
  const byId = new Map(rows.map((row) => [row.id, row]));
  return (id) => {
    const row = byId.get(id);
    if (!row) return "has been deleted";
    const successor = row.replacement ? `, and replaced by ${quoted(row.replacement)}` : "";
    return row.deprecated ? `(${quoted(row.label)}) has been deprecated${successor}` : undefined;
  };
}

/** What follows the last / or # of an IRI, not counting any at its very end. */
const END_OF_KEY = /[^/#]+(?=[/#]*$)/;

/** A concept with no label goes by the end of its key. */
export function defaultLabel(key: string, texts: readonly ConceptText[], language: string): string {
  return bestText(texts, "PREFERRED_LABEL", [language])?.value ?? END_OF_KEY.exec(key)?.[0] ?? key;
}

/** Every name that a concept goes by, with its label first. */
export function namesOf({ label, texts }: Pick<Concept, "label" | "texts">): string[] {
  return unique([label, ...texts.filter(({ kind }) => kind.endsWith("_LABEL")).map(({ value }) => value)]);
}

export function goesBy(concept: Pick<Concept, "label" | "texts">, name: string): boolean {
  return namesOf(concept).some((own) => isSameName(own, name));
}

/** The columns that follow from a concept's texts. */
function derivedColumns(
  key: string,
  texts: ConceptText[],
  language: string,
): Pick<Concept, "label" | "texts"> & Pick<ConceptRow, "names" | "words"> {
  const label = defaultLabel(key, texts, language);
  const names = unique(namesOf({ label, texts }).map(foldName));
  // A line break starts each name, and a space each word, so that a search can match the start of either.
  const words = names.map((name) => `\n ${spacedName(name)}`).join("");
  return { label, texts, names, words };
}

/** Returns the new ids, in order. */
export async function insertConcepts({ tx, graph }: Writer, concepts: readonly NewConcept[]): Promise<number[]> {
  const ids: number[] = [];
  const insert = async (rows: readonly object[]): Promise<void> => {
    if (rows.length === 0) return;
    const inserted = await tx.$queryRaw<{ id: number }[]>`
      INSERT INTO concepts (graph_id, key, label, texts, names, words, slug)
      SELECT ${graph.id}, key, label, texts, names, words, slug_of(coalesce(plain, label), key)
      FROM ${jsonRows(rows, "key text, label text, texts jsonb, names text[], words text, plain text")}
      RETURNING id`;
    ids.push(...inserted.map(({ id }) => id));
  };
  const rowOf = ({ key = randomUUID(), texts }: NewConcept): object => {
    const columns = derivedColumns(key, texts, graph.language);
    const plain = withPlainLatin(columns.label);
    return { key, ...columns, plain: plain === columns.label ? undefined : plain };
  };
  // Each batch is prepared while Postgres inserts the one before.
  let prepared: object[] = [];
  for (const batch of chunks(concepts, ROWS_PER_STATEMENT)) {
    const [, nextRows] = await Promise.all([insert(prepared), mapInTurns(batch, rowOf)]);
    prepared = nextRows;
  }
  await insert(prepared);
  await replanAfter(tx, ids.length);
  return ids;
}

/** The record of a mapping to an IRI goes with its text. */
const RECORDS_STILL_STATED = sql`(
  SELECT jsonb_agg(record) FROM jsonb_array_elements(mappings) AS record
  WHERE NOT record ? 'iri' OR given.texts @> jsonb_build_array(
    jsonb_build_object('kind', (record ->> 'relation') || '_MATCH', 'value', record -> 'iri'))
)`;

export async function replaceTexts(
  { tx, graph }: Writer,
  concepts: readonly Pick<Concept, "id" | "key" | "texts">[],
): Promise<void> {
  for (const batch of chunks(concepts, ROWS_PER_STATEMENT)) {
    const rows = await mapInTurns(batch, ({ id, key, texts }) => ({
      id,
      ...derivedColumns(key, texts, graph.language),
    }));
    await tx.$executeRaw`
      UPDATE concepts SET (label, texts, names, words) = (given.label, given.texts, given.names, given.words),
        mappings = ${RECORDS_STILL_STATED}
      FROM ${jsonRows(rows, "id int, label text, texts jsonb, names text[], words text")} WHERE concepts.id = given.id`;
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
      CROSS JOIN LATERAL (SELECT * FROM concepts WHERE names @> ARRAY[name] ${ROW_BY_ROW}) AS concepts
      WHERE graph_id = ${graphId} AND NOT deprecated
      ORDER BY names[1] <> name, id`,
  );
  return groupBy(rows, ({ name }) => name);
}

/** Of the concepts that `conceptsNamed` gave for a folded form of the text, those that the text means. */
export function conceptsSpelt(text: string, named: ReadonlyMap<string, Concept[]>, form = foldName(text)): Concept[] {
  const spellings = (named.get(form) ?? []).flatMap((concept) =>
    namesOf(concept).flatMap((name) => (foldName(name) === form ? { concept, name } : [])),
  );
  return unique(meantBy(text, spellings, ({ name }) => name).map(({ concept }) => concept));
}

/** The concept that goes by each label, which is created if there is none. */
export async function obtainConcepts(writer: Writer, labels: readonly string[]): Promise<(label: string) => number> {
  const known = await conceptsNamed(writer.tx, writer.graph.id, labels.map(foldName));
  const ids = new Map<string, number>();
  /** By folded name, the labels to create. */
  const missing = new Map<string, string[]>();
  const newLabelOf = new Map<string, string>();
  for (const label of unique(labels)) {
    const concept = conceptsSpelt(label, known).at(0);
    if (concept) ids.set(label, concept.id);
    else {
      const earlier = meantBy(label, missing.get(foldName(label)) ?? [], (name) => name).at(0);
      if (earlier === undefined) append(missing, foldName(label), label);
      newLabelOf.set(label, earlier ?? label);
    }
  }
  const newLabels = unique(newLabelOf.values());
  const created = await insertConcepts(
    writer,
    newLabels.map((label) => ({ texts: untaggedTexts(cleanLabel(label)) })),
  );
  newLabels.forEach((label, index) => ids.set(label, created[index]));
  return (label) => ids.get(newLabelOf.get(label) ?? label) as number;
}

export async function createConcept(
  author: Author,
  input: { graph: string; label: string; key?: string | null; definition?: string | null; parentIds: number[] },
): Promise<Written<{ concept: Concept }>> {
  const label = cleanLabel(input.label);
  const texts = untaggedTexts(label, cleanDefinition(input.definition));
  const key = input.key == null ? undefined : cleanKey(input.key);
  const graph = await requireGraph(author.db, input.graph);

  const { change, childId } = await writeGraph(author, graph.id, "EDIT", async (writer) => {
    const holder = key && (await conceptByKey(writer.tx, graph.id, key));
    if (holder)
      throw new Refusal("DUPLICATE", `The key ${quoted(key)} already belongs to ${quoted(holder.label)}.`, ["key"]);
    await requireAllCurrent(writer, input.parentIds, "parentIds");
    const [childId] = await insertConcepts(writer, [{ key, texts }]);
    await insertEdges(
      writer,
      unique(input.parentIds).map((parentId) => ({ parentId, childId, origin: "EDITED" })),
    );
    writer.summarise(`Created ${quoted(label)}`);
    return { childId };
  });
  // Read afterwards, since its slug is settled as the change ends.
  return { change, concept: await requireConcept(author.db, childId, []) };
}
