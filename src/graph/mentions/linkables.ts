// A graph's concepts and entities, as the linker takes them.
import { chunks, unique } from "../../common/collections.js";
import { type ConceptText, textsIn } from "../../common/concept-texts.js";
import type { Linkable } from "../../common/linkable.js";
import { type Graph, type Queryable, type Sql, sql } from "../../db/database.js";

const ROWS_PER_READ = 2000;
const MAX_NEIGHBOURS = 12;
const MAX_DESCRIPTION_LENGTH = 500;

export interface Names {
  name: string;
  texts?: ConceptText[];
  aliases?: string[] | null;
}

interface Row extends Names {
  id: number;
  description?: string | null;
  /** What it is filed under, and then what is further off. */
  above: string[];
  around: string[];
}

/** The labels of the concepts whose ids a query gives. */
function labels(ids: Sql): Sql {
  return sql`ARRAY(SELECT (SELECT label FROM concepts WHERE id = near.id) FROM (${ids} ORDER BY 1 LIMIT ${MAX_NEIGHBOURS}) AS near(id))`;
}

function parentsOf(ids: Sql): Sql {
  return sql`SELECT parent_id FROM edges WHERE child_id = ANY(ARRAY(${ids}))`;
}

const PARENTS = sql`SELECT parent_id FROM edges WHERE child_id = item.id`;
const CHILDREN = sql`SELECT child_id FROM edges WHERE parent_id = item.id`;
const FILINGS = sql`SELECT concept_id FROM memberships WHERE entity_id = item.id`;
const TABLES = { concept: sql`concepts`, entity: sql`entities` };
const QUERIES = {
  concept: sql`
    SELECT id, label AS name, texts, ${labels(PARENTS)} AS above, ${labels(parentsOf(PARENTS))} || ${labels(CHILDREN)} AS around
    FROM concepts AS item WHERE NOT deprecated`,
  entity: sql`
    SELECT id, name, aliases, left(description, ${MAX_DESCRIPTION_LENGTH}) AS description,
      ${labels(FILINGS)} AS above, ${labels(parentsOf(FILINGS))} AS around
    FROM entities AS item WHERE true`,
};

/** Those that a query gives, in order. */
export async function idsOf(db: Queryable, query: Sql): Promise<number[]> {
  const [{ ids }] = await db.$queryRaw<{ ids: number[] }[]>`
    SELECT ARRAY(SELECT DISTINCT id FROM (${query}) AS found(id) WHERE id IS NOT NULL ORDER BY id) AS ids`;
  return ids;
}

/** The concepts in use and the entities, or only those with the given ids. */
export async function loadLinkables(
  db: Queryable,
  graph: Pick<Graph, "id" | "language">,
  only?: Record<Linkable["kind"], readonly number[]>,
): Promise<Linkable[]> {
  const things: Linkable[] = [];
  for (const kind of ["concept", "entity"] as const) {
    const ids = only?.[kind] ?? (await idsOf(db, sql`SELECT id FROM ${TABLES[kind]} WHERE graph_id = ${graph.id}`));
    for (const batch of chunks(ids, ROWS_PER_READ)) {
      const rows = await db.$queryRaw<
        Row[]
      >`${QUERIES[kind]} AND graph_id = ${graph.id} AND id = ANY(${batch}::int[]) ORDER BY id`;
      for (const row of rows) things.push(linkableOf(kind, row, graph.language));
    }
  }
  return things;
}

/** Labels in other languages are left out: in English, "Gift" is no poison. */
export function namesOf({ name, texts = [], aliases }: Names, language: string): string[] {
  const labels = textsIn(texts, ["PREFERRED_LABEL", "ALTERNATIVE_LABEL", "HIDDEN_LABEL"], language);
  return unique([name, ...labels, ...(aliases ?? [])]);
}

function linkableOf(kind: Linkable["kind"], row: Row, language: string): Linkable {
  const { id, texts = [], description, above, around } = row;
  const about = description ?? textsIn(texts, ["DEFINITION", "SCOPE_NOTE"], language).join(" ");
  const context = [above.join(", "), about.slice(0, MAX_DESCRIPTION_LENGTH), around.join(", ")].join("\n");
  return { kind, id, names: namesOf(row, language), context };
}
