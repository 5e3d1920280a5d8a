// What a graph says of all its concepts: its attributes, its relation types, and the manual orders of siblings.
import type {
  AttributeDeclaration,
  AttributeHolder,
  RelationDeclaration,
  RelationHolder,
} from "../../common/concept-properties.js";
import { quoted, Refusal } from "../../common/refusal.js";
import { cleanLabel } from "../../common/text.js";
import { queryRows, type RelationType, type Sql, sql } from "../../db/database.js";
import type { Writer } from "../write.js";

export const MAX_NAME_LENGTH = 64;
export const MAX_DECLARATIONS = 500;

export interface Declarations {
  attributes: AttributeDeclaration[];
  relationTypes: RelationDeclaration[];
}

/** With no parent, it is the order of the roots. */
export interface ManualOrder {
  parentId: number | null;
  keys: string[];
}

/** As the column `attributes.holder` has it. */
export function storedHolder(holder: AttributeHolder): Exclude<AttributeHolder, "CONCEPT"> | null {
  return holder === "CONCEPT" ? null : holder;
}

export function isHeldBy(holder: AttributeHolder): Sql {
  return sql`holder::text IS NOT DISTINCT FROM ${storedHolder(holder)}::text`;
}

/** A query for the holder's `AttributeDeclaration`s, by name. */
export function attributesQuery(graphId: number, holder: AttributeHolder): Sql {
  return sql`
    SELECT name, type::text, choices, inherited FROM attributes
    WHERE graph_id = ${graphId} AND ${isHeldBy(holder)} ORDER BY name COLLATE "C"`;
}

export function readAttributes(
  { tx, graph }: Pick<Writer, "tx" | "graph">,
  holder: AttributeHolder,
): Promise<AttributeDeclaration[]> {
  return queryRows<AttributeDeclaration>(tx, attributesQuery(graph.id, holder));
}

/** A query for the holder's relation types, by name. */
export function relationTypesQuery(graphId: number, holder: RelationHolder): Sql {
  return sql`SELECT * FROM relation_types WHERE graph_id = ${graphId} AND ${isHeldBy(holder)} ORDER BY name COLLATE "C"`;
}

export function readRelationTypes(
  { tx, graph }: Pick<Writer, "tx" | "graph">,
  holder: RelationHolder,
): Promise<RelationType[]> {
  return queryRows<RelationType>(tx, relationTypesQuery(graph.id, holder));
}

/** A query for one row of `Declarations`, each list by name. */
export function declarationsOf(graphId: number): Sql {
  return sql`
    SELECT (
      SELECT coalesce(jsonb_agg(to_jsonb(own) ORDER BY name COLLATE "C"), '[]')
      FROM (${attributesQuery(graphId, "CONCEPT")}) AS own
    ) AS attributes, (
      SELECT coalesce(jsonb_agg(to_jsonb(own) ORDER BY name COLLATE "C"), '[]')
      FROM (SELECT name, inverse FROM relation_types WHERE graph_id = ${graphId} AND holder IS NULL) AS own
    ) AS relation_types`;
}

export async function readDeclarations({ tx, graph }: Writer): Promise<Declarations> {
  return (await queryRows<Declarations>(tx, declarationsOf(graph.id)))[0];
}

/** A name stands in the header of a column, where these signs have a meaning. */
export function cleanName(given: string, field = "name"): string {
  const name = cleanLabel(given, field, MAX_NAME_LENGTH);
  if (!/[:,@\p{Cc}]/u.test(name)) return name;
  throw new Refusal("INVALID", `${quoted(name)} cannot be a name, since it has a colon, a comma or an @.`, [field]);
}

/** An undoing must not leave anything with a value whose attribute or relation type is gone, or no longer fits it. */
export async function refuseUndeclared({ tx, graph }: Writer): Promise<void> {
  const misfits = (holders: Sql, holder: AttributeHolder): Sql => sql`
    SELECT label, own.name FROM ${holders}, jsonb_to_recordset(attributes) AS own(name text, value text, language text)
    WHERE graph_id = ${graph.id} AND attributes IS NOT NULL AND NOT EXISTS (
      SELECT FROM attributes WHERE graph_id = ${graph.id} AND ${isHeldBy(holder)} AND name = own.name
        AND (type = 'TEXT' OR language IS NULL) AND CASE type
        WHEN 'TEXT' THEN true
        WHEN 'NUMBER' THEN value ~ '^-?[0-9]{1,16}([.][0-9]+)?(e-[0-9]+)?$'
        WHEN 'BOOLEAN' THEN value IN ('true', 'false')
        WHEN 'URL' THEN value ~* '^https?://'
        WHEN 'DATE' THEN value ~ '^[0-9]{4}(-[0-9]{2}){0,2}$'
        WHEN 'CHOICE' THEN value = ANY(choices) END
    )`;
  const orphans = await tx.$queryRaw<{ label: string; name: string }[]>`
    ${misfits(sql`concepts`, "CONCEPT")}
    UNION ALL
    ${misfits(sql`(SELECT graph_id, name AS label, attributes FROM entities) AS entities`, "ENTITY")}
    UNION ALL
    ${misfits(sql`(SELECT graph_id, coalesce(title, key) AS label, attributes FROM documents) AS documents`, "DOCUMENT")}
    UNION ALL
    SELECT label, own.name FROM concepts, jsonb_to_recordset(relations) AS own(name text)
    WHERE graph_id = ${graph.id} AND relations IS NOT NULL
      AND NOT EXISTS (SELECT FROM relation_types WHERE graph_id = ${graph.id} AND holder IS NULL AND own.name IN (name, inverse))
    LIMIT 1`;
  if (orphans.length === 0) return;
  const [{ label, name }] = orphans;
  const message = `${quoted(label)} would be left with a value of ${quoted(name)} that the graph does not declare.`;
  throw new Refusal("CONFLICT", `${message} Undo the later changes to ${quoted(name)} first.`, ["changeId"]);
}
