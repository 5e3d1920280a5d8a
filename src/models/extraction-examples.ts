// What a graph has to teach the concept extractor.
import { unique } from "../common/collections.js";
import { type Queryable, queryRows, sql } from "../db/database.js";
import type { PhraseRecord } from "../ml/concepts/selector.js";
import type { LabelledEntity } from "../ml/concepts/examples.js";

/** More than training takes, so that it can choose among them. */
const MAX_ENTITIES = 20_000;

/** Described entities with their concepts and decisions, and the unstored descriptions that rejections brought. */
export async function labelledEntities(db: Queryable, graphId: number): Promise<LabelledEntity[]> {
  const rows = await queryRows<Required<LabelledEntity> & { decided: boolean }>(
    db,
    sql`
      WITH decisions AS (
        SELECT status, proposal ->> 'name' AS name, proposal -> 'span' ->> 'text' AS text, description,
          coalesce(
            (outcome ->> 'entityId')::int,
            (proposal ->> 'entityId')::int,
            -- One rejected before its entity was stored belongs to the entity that an approval then made.
            max((outcome ->> 'entityId')::int) OVER (PARTITION BY subject)
          ) AS entity_id
        FROM suggestions WHERE graph_id = ${graphId} AND kind = 'CONCEPT' AND status IN ('APPROVED', 'REJECTED')
      ),
      rejections AS (
        SELECT entity_id, array_agg(text ORDER BY text) FILTER (WHERE status = 'REJECTED') AS texts FROM decisions GROUP BY entity_id
      ),
      links AS (
        SELECT entity_id, array_agg(coalesce(span ->> 'text', label) ORDER BY memberships.id) AS texts
        FROM memberships JOIN concepts ON concepts.id = concept_id WHERE memberships.graph_id = ${graphId} GROUP BY entity_id
      )
      SELECT * FROM (
        SELECT name, description, coalesce(links.texts, '{}') AS concepts, coalesce(rejections.texts, '{}') AS rejected,
          rejections.entity_id IS NOT NULL AS decided
        FROM entities LEFT JOIN links ON links.entity_id = id LEFT JOIN rejections ON rejections.entity_id = id
        WHERE graph_id = ${graphId} AND description IS NOT NULL AND coalesce(links.entity_id, rejections.entity_id) IS NOT NULL
        UNION ALL
        SELECT name, description, '{}', array_agg(text ORDER BY text), true
        FROM decisions WHERE entity_id IS NULL AND description IS NOT NULL GROUP BY name, description
      ) AS examples
      ORDER BY decided DESC, md5(description), name LIMIT ${MAX_ENTITIES}`,
  );
  return rows.map(({ name, description, concepts, rejected, decided }) => ({
    name,
    description,
    concepts: unique(concepts),
    rejected: decided ? rejected : undefined,
  }));
}

/** How often the graph has used and rejected each folded phrase. Without `phrases`, for all that it has used or rejected. */
export async function phraseRecords(
  db: Queryable,
  graphId: number,
  phrases?: readonly string[],
): Promise<Map<string, PhraseRecord>> {
  const rows = await queryRows<PhraseRecord & { phrase: string }>(
    db,
    sql`
      WITH named AS MATERIALIZED (
        SELECT id, graph_id, names FROM concepts WHERE ${phrases ? sql`names && ${phrases}::text[]` : sql`graph_id = ${graphId}`}
      )
      SELECT phrase, sum(uses)::int AS uses, sum(rejections)::int AS rejections FROM (
        -- A place in the taxonomy counts as one use.
        SELECT unnest(names) AS phrase, 0 AS rejections, greatest(
          1,
          (SELECT count(*) FROM memberships WHERE concept_id = named.id) + (EXISTS (SELECT FROM edges WHERE child_id = named.id))::int
        ) AS uses
        FROM named WHERE graph_id = ${graphId}
        UNION ALL
        SELECT folded, 1, 0 FROM suggestions
        WHERE graph_id = ${graphId} AND kind = 'CONCEPT' AND status = 'REJECTED' AND ${phrases ? sql`folded = ANY(${phrases}::text[])` : sql`true`}
      ) AS records
      GROUP BY phrase`,
  );
  return new Map(rows.map(({ phrase, ...record }) => [phrase, record]));
}
