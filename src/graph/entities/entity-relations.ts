// Typed links between entities. One row serves both ends.
import { chunks } from "../../common/collections.js";
import type { TextSpan } from "../../common/names.js";
import {
  type EdgeOrigin,
  type EntityRelation,
  jsonRows,
  type Queryable,
  queryRows,
  type RelationType,
  replanAfter,
  ROWS_PER_STATEMENT,
  sql,
} from "../../db/database.js";
import type { Listing } from "../../db/listing.js";
import { alphabetically } from "../collation.js";
import type { Writer } from "../write.js";

export type Triple = Pick<EntityRelation, "subjectId" | "typeId" | "objectId">;

export interface NewRelation extends Triple {
  origin: EdgeOrigin;
  documentId?: number | null;
  span?: TextSpan | null;
}

/** A relation as one of its two entities has it. */
export interface RelationEnd extends Pick<EntityRelation, "id" | "graphId" | "origin" | "documentId"> {
  ownerId: number;
  /** The type's name, or from the other end its inverse. */
  name: string;
  otherId: number;
  isInverse: boolean;
  span: TextSpan | null;
}

/** A table of `RelationEnd`s, two for each relation. */
export const RELATION_ENDS = sql`(
  SELECT own.id, own.graph_id, subject_id AS owner_id, name, object_id AS other_id, false AS is_inverse, origin, document_id, span
  FROM entity_relations AS own JOIN relation_types ON relation_types.id = type_id
  UNION ALL
  SELECT own.id, own.graph_id, object_id, inverse, subject_id, name <> inverse, origin, document_id, span
  FROM entity_relations AS own JOIN relation_types ON relation_types.id = type_id
)`;

const TRIPLE_COLUMNS = '"subjectId" int, "typeId" int, "objectId" int';

export function relationsOfEntity(name?: string | null): (language: string) => Listing<RelationEnd> {
  return (language) => ({
    from: sql`(
      SELECT ends.id, ends.graph_id, ends.name, other_id, is_inverse, origin, document_id, span, other.name AS other_name
      FROM ${RELATION_ENDS} AS ends JOIN entities AS other ON other.id = other_id WHERE owner_id = owner.id
    ) AS item WHERE ${name == null ? sql`true` : sql`item.name = ${name}`}`,
    order: [alphabetically(sql`item.name`, language), alphabetically(sql`item.other_name`, language)],
  });
}

/** How "`entityId` `name` `otherId`" is stored. `name` is the type's own, or its inverse. */
export function tripleOf(entityId: number, type: RelationType, name: string, otherId: number): Triple {
  const isForward = type.name === type.inverse ? entityId < otherId : name === type.name;
  const [subjectId, objectId] = isForward ? [entityId, otherId] : [otherId, entityId];
  return { subjectId, typeId: type.id, objectId };
}

/** One that exists already only takes the evidence, if any is given. Returns those that were written. */
export async function insertRelations({ tx, graph }: Writer, relations: readonly NewRelation[]): Promise<Triple[]> {
  const written: Triple[][] = [];
  for (const batch of chunks(relations, ROWS_PER_STATEMENT)) {
    const query = sql`
      INSERT INTO entity_relations AS own (graph_id, subject_id, type_id, object_id, origin, document_id, span)
      SELECT DISTINCT ON ("subjectId", "typeId", "objectId") ${graph.id}::int, *
      FROM ${jsonRows(batch, `${TRIPLE_COLUMNS}, origin edge_origin, "documentId" int, span jsonb`)}
      ON CONFLICT (subject_id, type_id, object_id) DO UPDATE SET (document_id, span) = (excluded.document_id, excluded.span)
      WHERE excluded.document_id IS NOT NULL AND (own.document_id, own.span) IS DISTINCT FROM (excluded.document_id, excluded.span)
      RETURNING subject_id, type_id, object_id`;
    written.push(await queryRows<Triple>(tx, query));
    await replanAfter(tx, batch.length);
  }
  return written.flat();
}

/** Stores the links of a type as those of a symmetric one are. */
export async function makeSymmetric(writer: Writer, typeId: number): Promise<void> {
  const turned = await queryRows<NewRelation>(
    writer.tx,
    sql`
      DELETE FROM entity_relations WHERE type_id = ${typeId} AND subject_id > object_id
      RETURNING object_id AS subject_id, type_id, subject_id AS object_id, origin::text, document_id, span`,
  );
  await insertRelations(writer, turned);
}

/** Returns those that the graph had. */
export function deleteRelations({ tx }: Writer, triples: readonly Triple[]): Promise<Triple[]> {
  return queryRows<Triple>(
    tx,
    sql`
      DELETE FROM entity_relations USING ${jsonRows(triples, TRIPLE_COLUMNS)}
      WHERE (subject_id, type_id, object_id) = ("subjectId", "typeId", "objectId") RETURNING subject_id, type_id, object_id`,
  );
}

/** Whether the graph has each of the triples. */
export async function heldAmong(db: Queryable, triples: readonly Triple[]): Promise<(triple: Triple) => boolean> {
  const rows = await queryRows<Triple>(
    db,
    sql`
      SELECT subject_id, type_id, object_id FROM ${jsonRows(triples, TRIPLE_COLUMNS)}
      JOIN entity_relations ON (subject_id, type_id, object_id) = ("subjectId", "typeId", "objectId")`,
  );
  const held = new Set(rows.map(keyOfTriple));
  return (triple) => held.has(keyOfTriple(triple));
}

export function keyOfTriple({ subjectId, typeId, objectId }: Triple): string {
  return `${subjectId} ${typeId} ${objectId}`;
}

/** Where the evidence stands in a text that may have been edited since. Nowhere, if its words are gone or could be in several places. */
export function anchored(span: TextSpan, text: string): TextSpan | undefined {
  if (text.slice(span.start, span.end) === span.text) return span;
  const start = text.indexOf(span.text);
  if (start < 0 || text.includes(span.text, start + 1)) return undefined;
  return { start, end: start + span.text.length, text: span.text };
}
