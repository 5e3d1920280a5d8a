// Which concepts lack what a drafting job was asked for.
import { type Graph, type Queryable, queryRows, type Sql, sql } from "../../db/database.js";
import { idsBelow } from "../../graph/edges.js";
import { hasTextIn } from "../kinds/text.js";
import type { DraftKind, DraftTask } from "./draft-request.js";

/** A branch with no more children than this is thin. A concept's card shows all of them. */
const THIN_BRANCH = 3;

export interface Gap {
  conceptId: number;
  definition: boolean;
  synonyms: boolean;
  /** The languages in which it has no label. */
  translations: string[];
  children: boolean;
}

/** Oldest first. Most leaves are meant to be leaves, so one lacks children only if the task names it. */
export function gapsOf(db: Queryable, graph: Graph, task: DraftTask): Promise<Gap[]> {
  const { drafts, languages, subtreeId, conceptIds } = task;
  const ifAsked = (kind: DraftKind, condition: Sql): Sql => (drafts.includes(kind) ? condition : sql`false`);
  const ownLanguage = sql`${graph.language}::text`;
  const namedIds = conceptIds ?? (subtreeId ? [subtreeId] : []);
  const isThin = sql`(
    SELECT count(*) <= ${THIN_BRANCH} AND (count(*) > 0 OR concepts.id = ANY(${namedIds}::int[]))
    FROM edges JOIN concepts AS child ON child.id = child_id WHERE parent_id = concepts.id AND NOT child.deprecated
  )`;
  return queryRows(
    db,
    sql`
      SELECT * FROM (
        SELECT id AS concept_id,
          ${ifAsked("DEFINITIONS", sql`NOT ${hasTextIn(sql`'DEFINITION'`, ownLanguage)}`)} AS definition,
          ${ifAsked("SYNONYMS", sql`NOT ${hasTextIn(sql`'ALTERNATIVE_LABEL'`, ownLanguage)}`)} AS synonyms,
          ARRAY(
            SELECT tag FROM unnest(${languages}::text[]) AS tag WHERE NOT ${hasTextIn(sql`'PREFERRED_LABEL'`, sql`tag`)}
          ) AS translations,
          ${ifAsked("CHILDREN", isThin)} AS children
        FROM concepts WHERE graph_id = ${graph.id} AND NOT deprecated
          AND ${subtreeId ? sql`id IN (${idsBelow(sql`${subtreeId}::int`)})` : sql`true`}
          AND ${conceptIds ? sql`id = ANY(${conceptIds}::int[])` : sql`true`}
      ) AS gaps WHERE definition OR synonyms OR children OR cardinality(translations) > 0 ORDER BY concept_id`,
  );
}
