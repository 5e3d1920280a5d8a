// The part of a taxonomy's import that stores the values of attributes, and the links of declared types.
import type { AttributeValue, Relation } from "../../common/concept-properties.js";
import { quoted } from "../../common/refusal.js";
import { readAll, sql } from "../../db/database.js";
import type { ConceptRecord, Warnings } from "../../formats/records.js";
import type { FileField } from "../../formats/taxonomy/property-fields.js";
import { giveWay } from "../../processes/turns.js";
import { declareFields } from "./import-fields.js";
import type { ImportRules } from "./import-scope.js";
import { isSameSlot, withValue } from "../properties/attribute-values.js";
import { type Properties, PROPERTY_COLUMNS, saveProperties } from "../properties/save-properties.js";
import type { Writer } from "../write.js";

interface PropertyImport {
  records: ConceptRecord[];
  fields?: FileField[];
  /** By key, of every concept of the graph. */
  ids: Map<string, number>;
  rules: ImportRules;
  warnings: Warnings;
}

/** Takes prepared records, whose concepts are in the graph. Returns the ids of the concepts that changed. */
export async function importProperties(
  writer: Writer,
  { records, fields = [], ids, rules: { prune, isMerged = false }, warnings }: PropertyImport,
): Promise<number[]> {
  if (fields.length === 0 && !isMerged) return [];
  await declareFields(writer, { records, fields }, isMerged);
  const givenIds = records
    .filter(({ attributes, relations }) => attributes ?? relations)
    .map(({ key }) => ids.get(key));
  const stored = await readAll<Properties>(
    writer.tx,
    sql`
      SELECT ${PROPERTY_COLUMNS} FROM concepts WHERE id IN (
        SELECT unnest(${givenIds}::int[])
        UNION
        SELECT id FROM concepts WHERE graph_id = ${writer.graph.id} AND (attributes IS NOT NULL OR relations IS NOT NULL)
      )`,
  );

  // Only what the file has a place for can be missing from it. The other end of a pruned link goes as the change ends.
  const prunesValue = (value: AttributeValue): boolean =>
    prune && (isMerged || fields.some((field) => field.role === "attribute" && isSameSlot(field, value)));
  const prunesLink = (link: Relation): boolean =>
    prune && (isMerged || fields.some(({ role, name }) => role === "relation" && name === link.name));

  const byKey = new Map(records.map((record) => [record.key, record]));
  const edited: Properties[] = [];
  for (const concept of stored) {
    await giveWay();
    const record = byKey.get(concept.key);
    if (!record) continue;
    const { attributes: values = [], unreadAttributes = [] } = record;
    const links = linksOf(record, ids, warnings);
    const keptValues = (concept.attributes ?? []).filter(
      (own) => !prunesValue(own) || [...values, ...unreadAttributes].some((slot) => isSameSlot(slot, own)),
    );
    const keptLinks = (concept.relations ?? []).filter((own) => !prunesLink(own) || links.has(identityOf(own)));
    const relations = new Map([...keptLinks.map((own) => [identityOf(own), own] as const), ...links]);
    edited.push({ ...concept, attributes: values.reduce(withValue, keptValues), relations: [...relations.values()] });
  }
  return saveProperties(writer, edited);
}

const identityOf = ({ name, key }: Relation): string => `${name}:${key}`;

function linksOf(record: ConceptRecord, ids: Map<string, number>, warnings: Warnings): Map<string, Relation> {
  const links = new Map<string, Relation>();
  for (const { name, key, line } of record.relations ?? []) {
    if (ids.has(key) && key !== record.key) links.set(identityOf({ name, key }), { name, key });
    else
      warnings.flaw(
        line,
        `${quoted(record.key)} is linked to ${quoted(key)}, which is no other concept.`,
        "That link is left out.",
      );
  }
  return links;
}
