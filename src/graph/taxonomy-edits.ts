import { bestText, textsIn } from "../common/concept-texts.js";
import { type Database, inSnapshot, type Queryable, queryRows, sql } from "../db/database.js";
import type { Concept } from "./concepts.js";
import { conceptsTouched } from "./history/touched-concepts.js";

const NAME_KINDS = ["PREFERRED_LABEL", "ALTERNATIVE_LABEL", "HIDDEN_LABEL"] as const;

export interface PlacedConcept {
  id: number;
  key: string;
  label: string;
  definition: string | null;
  /** Its other names in the graph's language. */
  synonyms: string[];
  parentIds: number[];
}

export interface TaxonomyEdits {
  revision: number;
  concepts: PlacedConcept[];
  removedIds: number[];
}

export function placedConcept(
  { id, key, label, texts, parentIds }: Pick<Concept, "id" | "key" | "label" | "texts"> & { parentIds: number[] },
  language: string,
): PlacedConcept {
  return {
    id,
    key,
    label,
    definition: bestText(texts, "DEFINITION", [language])?.value ?? null,
    synonyms: textsIn(texts, NAME_KINDS, language).filter((name) => name !== label),
    parentIds,
  };
}

/** The concepts that changed after a revision, as they are now. A deprecated one counts as removed. With null, the whole taxonomy. */
export function taxonomyEdits(db: Database, graphId: number, since: number | null): Promise<TaxonomyEdits> {
  return inSnapshot(db, async (tx) => {
    const { revision, language } = await tx.graph.findUniqueOrThrow({ where: { id: graphId } });
    const touched = since === null ? undefined : await queryRows<{ id: number }>(tx, conceptsTouched(graphId, since));
    const touchedIds = touched?.map(({ id }) => id);
    const rows = await queryRows<Concept & { parentIds: number[] }>(
      tx,
      sql`
        SELECT id, key, label, texts, ARRAY(SELECT parent_id FROM edges WHERE child_id = concepts.id ORDER BY 1) AS parent_ids
        FROM concepts WHERE NOT deprecated AND ${touchedIds ? sql`id = ANY(${touchedIds}::int[])` : sql`graph_id = ${graphId}`}
        ORDER BY id`,
    );
    const concepts = rows.map((row) => placedConcept(row, language));
    const present = new Set(rows.map(({ id }) => id));
    return { revision, concepts, removedIds: touchedIds?.filter((id) => !present.has(id)) ?? [] };
  });
}

/** Leaves that have a parent, counted up to `enough`. */
export async function countPlacedLeaves(db: Queryable, graphId: number, enough: number): Promise<number> {
  const leaves = await db.$queryRaw<unknown[]>`
    SELECT DISTINCT child_id FROM edges
    WHERE graph_id = ${graphId} AND NOT EXISTS (SELECT FROM edges AS below WHERE below.parent_id = edges.child_id)
    LIMIT ${enough}`;
  return leaves.length;
}
