// What a classifier learns from: the entities that are filed, and the filings that people turned down.
import type { Queryable } from "../db/database.js";
import { DESCRIPTION_LENGTH } from "../ml/classes/settings.js";
import type { FiledItem, RejectedFiling } from "../ml/classes/train-classifier.js";

/** Past these limits, only the latest are learnt from. */
const MAX_FILED = 200_000;
const MAX_REJECTED = 10_000;

export function filedItems(db: Queryable, graphId: number): Promise<FiledItem[]> {
  return db.$queryRaw`
    SELECT name, left(description, ${DESCRIPTION_LENGTH}::int) AS description, "conceptIds", "isSuggested"
    FROM (
      SELECT entity_id, array_agg(concept_id ORDER BY concept_id) AS "conceptIds", bool_and(origin = 'SUGGESTED') AS "isSuggested"
      FROM memberships WHERE graph_id = ${graphId} GROUP BY entity_id ORDER BY entity_id DESC LIMIT ${MAX_FILED}
    ) AS filed JOIN entities ON entities.id = entity_id
    ORDER BY entity_id`;
}

/** Without those that somebody has filed there by hand since. */
export function rejectedFilings(db: Queryable, graphId: number): Promise<RejectedFiling[]> {
  return db.$queryRaw`
    SELECT proposal ->> 'name' AS name, (proposal ->> 'conceptId')::int AS "conceptId",
      left(coalesce(entities.description, suggestions.description), ${DESCRIPTION_LENGTH}::int) AS description
    FROM suggestions LEFT JOIN entities ON entities.id = (proposal ->> 'entityId')::int
    WHERE suggestions.graph_id = ${graphId} AND kind = 'FILING' AND status = 'REJECTED' AND NOT EXISTS (
      SELECT FROM memberships WHERE entity_id = entities.id AND concept_id = (proposal ->> 'conceptId')::int
    )
    ORDER BY suggestions.id DESC LIMIT ${MAX_REJECTED}`;
}
