// Each link is stored at both of its ends. An edit writes one end, and this brings the other into line.
import { chunks, unique } from "../../common/collections.js";
import {
  hasRelation,
  inversesOf,
  type Linked,
  RELATED,
  type Relation,
  relationsOf,
  withoutRelation,
  withRelation,
} from "../../common/concept-properties.js";
import { queryRows, readAll, ROWS_PER_STATEMENT, ROW_BY_ROW, sql } from "../../db/database.js";
import { giveWay } from "../../processes/turns.js";
import type { Writer } from "../write.js";
import { type Properties, PROPERTY_COLUMNS, saveProperties } from "./save-properties.js";

/** A link as the concept with the key `from` holds it. */
type End = Relation & { from: string };

/** A concept that the change wrote. A side is null where it did not exist. */
interface WrittenConcept {
  key: string;
  before: Linked | null;
  after: Linked | null;
}

export async function mirrorRelations(writer: Writer, { isUndoing }: { isUndoing: boolean }): Promise<void> {
  const gained = await linksToNewConcepts(writer);
  const lost: End[] = [];
  const restoredKeys = new Set<string>();
  for (const { key, before, after } of await linkedConceptsWritten(writer)) {
    await giveWay();
    for (const end of endsOnlyIn(key, after, before)) gained.push(end);
    for (const end of endsOnlyIn(key, before, after)) lost.push(end);
    if (isUndoing && after) restoredKeys.add(key);
  }
  const ends = [...gained, ...lost];
  if (ends.length === 0) return;
  const hasOneWayRows = isUndoing && (await undoesOneWayChange(writer));

  const inverses = inversesOf(
    await writer.tx.relationType.findMany({ where: { graphId: writer.graph.id, holder: null } }),
  );
  const mirrorOf = ({ from, name, key }: End): End => ({ from: key, name: inverses.get(name) ?? name, key: from });
  const stored = await conceptsWithKeys(writer, unique(ends.flatMap(({ from, key }) => [from, key])));
  const edited = new Map<string, Properties>();
  const current = (key: string): Properties | undefined => edited.get(key) ?? stored.get(key);
  function edit({ from, name, key }: End, change: typeof withRelation): void {
    const concept = current(from);
    if (concept && from !== key) edited.set(from, change(concept, { name, key }));
  }

  for (const end of lost) {
    const other = current(end.key);
    if (!other || !hasRelation(other, mirrorOf(end))) continue;
    if (hasOneWayRows && restoredKeys.has(end.from)) {
      edit(end, withRelation);
      continue;
    }
    // A restored row may name a concept that is gone. It keeps that link, as it did before the concept came.
    const isAwaitedAgain = !stored.has(end.from) && restoredKeys.has(end.key);
    if (!isAwaitedAgain) edit(mirrorOf(end), withoutRelation);
  }
  for (const end of gained) {
    edit(end, withRelation);
    edit(mirrorOf(end), withRelation);
  }
  await saveProperties(
    writer,
    [...edited.values()].filter((concept) => concept !== stored.get(concept.key)),
  );
}

/** Rows from before there were slugs had one end of each link. Restoring the other end's row must not cut the link. */
async function undoesOneWayChange({ tx, changeId }: Writer): Promise<boolean> {
  const [{ isOld }] = await queryRows<{ isOld: boolean }>(
    tx,
    sql`
      SELECT EXISTS (
        SELECT FROM changes JOIN change_effects ON change_id = undoes_id
        WHERE changes.id = ${changeId} AND table_name = 'concepts' AND NOT (before -> 0) ? 'slug'
      ) AS is_old`,
  );
  return isOld;
}

function endsOnlyIn(from: string, side: Linked | null, otherSide: Linked | null): End[] {
  if (!side) return [];
  return relationsOf(side)
    .filter((relation) => !otherSide || !hasRelation(otherSide, relation))
    .map((relation) => ({ ...relation, from }));
}

function linkedConceptsWritten({ tx, changeId }: Writer): Promise<WrittenConcept[]> {
  return readAll<WrittenConcept>(
    tx,
    sql`
      SELECT coalesce(key, image ->> 'key') AS key, image AS before,
        CASE WHEN key IS NOT NULL THEN jsonb_build_object('texts', texts, 'relations', relations) END AS after
      FROM (
        SELECT DISTINCT ON (row.id) row.id, row.image
        FROM change_effects, ROWS FROM (unnest(row_ids), jsonb_array_elements(before)) AS row(id, image)
        WHERE change_id = ${changeId} AND table_name = 'concepts'
        ORDER BY row.id, change_effects.id
      ) AS written
      LEFT JOIN LATERAL (SELECT key, texts, relations FROM concepts WHERE id = written.id ${ROW_BY_ROW}) AS present ON true
      WHERE texts @> '[{"kind": "RELATED"}]' OR relations IS NOT NULL
        OR image @> '{"texts": [{"kind": "RELATED"}]}' OR image @> '{"relations": []}'`,
  );
}

/** A file can name a related concept that the graph lacks. That becomes a link when the concept arrives. */
async function linksToNewConcepts({ tx, graph, changeId }: Writer): Promise<End[]> {
  const hasRelated = sql`graph_id = ${graph.id} AND texts @> '[{"kind": "RELATED"}]'`;
  // Read apart, since Postgres cannot tell how many they are, and would compare each link with each of them.
  const created = await queryRows<{ key: string }>(
    tx,
    sql`
      SELECT key FROM concepts WHERE EXISTS (SELECT FROM concepts WHERE ${hasRelated}) AND id = ANY(ARRAY(
        SELECT unnest(row_ids) FROM change_effects WHERE change_id = ${changeId} AND table_name = 'concepts' AND before IS NULL
      ))`,
  );
  if (created.length === 0) return [];
  const keys = created.map(({ key }) => key);
  const waiting = await queryRows<Omit<End, "name"> & { id: number }>(
    tx,
    sql`
      SELECT id, key AS "from", text ->> 'value' AS key FROM concepts, jsonb_array_elements(texts) AS text
      WHERE ${hasRelated} AND key <> ALL(${keys}::text[])
        AND text ->> 'kind' = 'RELATED' AND text ->> 'value' = ANY(${keys}::text[])`,
  );
  if (waiting.length === 0) return [];
  // The change must hold both ends, so that undoing it leaves the first as it was.
  await tx.$executeRaw`UPDATE concepts SET version = version WHERE id = ANY(${waiting.map(({ id }) => id)}::int[])`;
  return waiting.map(({ from, key }) => ({ from, name: RELATED, key }));
}

async function conceptsWithKeys({ tx, graph }: Writer, keys: readonly string[]): Promise<Map<string, Properties>> {
  const concepts = new Map<string, Properties>();
  for (const batch of chunks(keys, ROWS_PER_STATEMENT)) {
    const query = sql`SELECT ${PROPERTY_COLUMNS} FROM concepts WHERE graph_id = ${graph.id} AND key = ANY(${batch}::text[])`;
    for (const concept of await queryRows<Properties>(tx, query)) concepts.set(concept.key, concept);
  }
  return concepts;
}
