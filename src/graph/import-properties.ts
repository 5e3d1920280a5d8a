// The part of a taxonomy's import that is about attributes, relations, slugs and the order of siblings.
import { append, groupBy, unique } from "../common/collections.js";
import { type AttributeValue, inversesOf, RELATED, type Relation } from "../common/concept-properties.js";
import { quoted, Refusal } from "../common/refusal.js";
import { readAll, sql } from "../db/database.js";
import type { ConceptRecord, Warnings } from "../formats/records.js";
import { parseField, type PropertyField } from "../formats/taxonomy/property-fields.js";
import type { TaxonomyFile } from "../formats/taxonomy/reading.js";
import { giveWay } from "../processes/turns.js";
import { checkedValue, choiceKey, isSameSlot, withValue } from "./properties/attribute-values.js";
import { saveAttribute } from "./properties/attributes.js";
import { readDeclarations } from "./properties/declarations.js";
import { saveRelationType } from "./properties/relations.js";
import { type Properties, PROPERTY_COLUMNS, saveProperties } from "./properties/save-properties.js";
import { MAX_ORDERED, saveOrders } from "./properties/sibling-order.js";
import { cleanSlug, saveSlugs } from "./properties/slugs.js";
import type { Writer } from "./write.js";

/** The values that a file has a place for. With `prune`, a concept loses those that the file leaves blank. */
export interface PropertyCoverage {
  coversValue(value: AttributeValue): boolean;
  coversRelation(relation: Relation): boolean;
}

/**
 * Makes a file's records fit the graph, before anything is compared with them. What the file names and the graph lacks
 * is declared, each value takes its stored form, and each link gets both of its ends.
 */
export async function prepareProperties(
  writer: Writer,
  file: TaxonomyFile,
  warnings: Warnings,
): Promise<PropertyCoverage> {
  const fields = (file.fields ?? []).flatMap((spelling) => {
    const [text, language] = spelling.split("@") as [string, string?];
    const field = parseField(text);
    return field ? { ...field, language } : [];
  });
  for (const field of fields) await declare(writer, field, file.records, warnings);
  const { attributes, relationTypes } = await readDeclarations(writer);
  const declared = new Map(attributes.map((attribute) => [attribute.name, attribute]));
  const inverses = inversesOf(relationTypes);

  for (const record of file.records) {
    await giveWay();
    record.attributes &&= record.attributes.flatMap(({ name, value, language, line }) => {
      const attribute = declared.get(name);
      return (attribute && orFlaw(() => checkedValue(attribute, value, language), line, warnings)) ?? [];
    });
  }
  await addOtherEnds(file.records, inverses);

  const ofRole = (role: PropertyField["role"]): typeof fields => fields.filter((field) => field.role === role);
  const relationNames = new Set(ofRole("relation").flatMap(({ name }) => [name, inverses.get(name)]));
  return {
    coversValue: (value) => ofRole("attribute").some((field) => isSameSlot(field, value)),
    coversRelation: ({ name }) => relationNames.has(name),
  };
}

/** What the graph declares already stands, whatever the file says of it. */
async function declare(
  writer: Writer,
  field: PropertyField,
  records: ConceptRecord[],
  warnings: Warnings,
): Promise<void> {
  const { attributes, relationTypes } = await readDeclarations(writer);
  const { name } = field;
  if (field.role === "relation") {
    if (name === RELATED) throw new Refusal("INVALID", `Give the column of ${quoted(RELATED)} the role related.`);
    if (!inversesOf(relationTypes).has(name)) await saveRelationType(writer, field);
    return;
  }
  const known = attributes.find((attribute) => attribute.name === name);
  const { type = known?.type ?? "TEXT", inherited } = field;
  if (known && known.type !== type) {
    const problem = `The file has ${quoted(name)} as ${type.toLowerCase()}, and the graph as ${known.type.toLowerCase()}.`;
    warnings.flaw(undefined, problem, "The graph's type stands.");
  }
  if (known) return;
  const values = records.flatMap((record) => record.attributes?.filter((own) => own.name === name) ?? []);
  const choices =
    type === "CHOICE" ? [...groupBy(values, ({ value }) => choiceKey(value)).values()].map(([{ value }]) => value) : [];
  if (type !== "CHOICE" || choices.length > 0)
    await saveAttribute(writer, { name, type, inherited, choices: choices.sort() });
}

function orFlaw<T>(read: () => T, line: number | undefined, warnings: Warnings): T | undefined {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    warnings.flaw(line, error.message, "It is left out.");
    return undefined;
  }
}

/** A file may state a link from one end only. Its other end must not then count as missing from the file. */
async function addOtherEnds(records: ConceptRecord[], inverses: Map<string, string>): Promise<void> {
  const isLinked = ({ texts, relations }: ConceptRecord): boolean =>
    Boolean(relations) || texts.some(({ kind }) => kind === "RELATED");
  const linked = records.filter(isLinked);
  if (linked.length === 0) return;
  const byKey = new Map(records.map((record) => [record.key, record]));
  for (const { key, texts, relations = [] } of linked) {
    await giveWay();
    for (const text of texts) {
      const other = text.kind === "RELATED" ? byKey.get(text.value) : undefined;
      if (other && !other.texts.some(({ kind, value }) => kind === "RELATED" && value === key))
        other.texts = [...other.texts, { kind: "RELATED", value: key }];
    }
    for (const relation of relations) {
      const other = byKey.get(relation.key);
      const name = inverses.get(relation.name) ?? relation.name;
      if (other && !other.relations?.some((own) => own.name === name && own.key === key))
        other.relations = [...(other.relations ?? []), { name, key, line: relation.line }];
    }
  }
}

interface PropertyImport {
  records: ConceptRecord[];
  /** By key, of every concept of the graph. */
  ids: Map<string, number>;
  /** Set if blank values are to be removed. */
  pruned?: PropertyCoverage;
  warnings: Warnings;
}

/** Takes prepared records, whose concepts and edges are in the graph. Returns the ids of the concepts that changed. */
export async function importProperties(writer: Writer, properties: PropertyImport): Promise<number[]> {
  const { records, ids, warnings } = properties;
  const slugs = records.flatMap(({ key, slug: given, line }) => {
    const slug = given && orFlaw(() => cleanSlug(given), line, warnings);
    return slug ? { id: ids.get(key) ?? 0, slug } : [];
  });
  const changedIds = [...(await importValues(writer, properties)), ...(await saveSlugs(writer, slugs))];
  await importOrders(writer, properties);
  return changedIds;
}

async function importValues(writer: Writer, { records, ids, pruned, warnings }: PropertyImport): Promise<number[]> {
  const givenIds = records
    .filter(({ attributes, relations }) => attributes ?? relations)
    .map(({ key }) => ids.get(key));
  if (givenIds.length === 0 && !pruned) return [];
  const stored = await readAll<Properties>(
    writer.tx,
    sql`
      SELECT ${PROPERTY_COLUMNS} FROM concepts WHERE id = ANY(${givenIds}::int[])
      UNION
      SELECT ${PROPERTY_COLUMNS} FROM concepts WHERE graph_id = ${writer.graph.id} AND (attributes IS NOT NULL OR relations IS NOT NULL)`,
  );
  if (stored.length === 0) return [];
  const byKey = new Map(records.map((record) => [record.key, record]));
  const edited: Properties[] = [];
  for (const concept of stored) {
    await giveWay();
    const record = byKey.get(concept.key);
    if (!record) continue;
    const values = record.attributes ?? [];
    const links = linksOf(record, ids, warnings);
    const keptValues = (concept.attributes ?? []).filter(
      (own) => !pruned?.coversValue(own) || values.some((value) => isSameSlot(value, own)),
    );
    const keptLinks = (concept.relations ?? []).filter(
      (own) => !pruned?.coversRelation(own) || links.has(identityOf(own)),
    );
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

/** Each family in which the file gives some position takes the file's order. */
async function importOrders(writer: Writer, { records, ids, warnings }: PropertyImport): Promise<void> {
  const families = new Map<number | null, { key: string; position: number }[]>();
  for (const { key, parents, positions } of records) {
    if (!positions) continue;
    if (parents.length === 0) append(families, null, { key, position: positions[0].position });
    for (const parent of parents) {
      const stated = parents.length === 1 ? positions[0] : positions.find(({ line }) => line === parent.line);
      const parentId = ids.get(parent.key);
      if (stated && parentId) append(families, parentId, { key, position: stated.position });
    }
  }
  const orders = [...families].map(([parentId, siblings]) => {
    const keys = unique(siblings.sort((a, b) => a.position - b.position).map(({ key }) => key));
    if (keys.length > MAX_ORDERED)
      warnings.flaw(
        undefined,
        `${quoted(keys[0])} has more than ${MAX_ORDERED} siblings with a position.`,
        "The rest go by label.",
      );
    return { parentId, keys: keys.slice(0, MAX_ORDERED) };
  });
  await saveOrders(writer, orders);
}
