// The attributes and relations that a file has a place for, and what the graph must declare to hold them.
import { isDeepStrictEqual } from "node:util";
import { groupBy, unique } from "../../common/collections.js";
import { type AttributeDeclaration, inversesOf } from "../../common/concept-properties.js";
import { quoted, Refusal } from "../../common/refusal.js";
import { cleanLabel } from "../../common/text.js";
import type { ConceptRecord, Warnings } from "../../formats/records.js";
import type { FileField } from "../../formats/taxonomy/property-fields.js";
import type { TaxonomyFile } from "../../formats/taxonomy/reading.js";
import { choiceKey } from "../properties/attribute-values.js";
import { saveAttribute } from "../properties/attributes.js";
import { type Declarations, readDeclarations } from "../properties/declarations.js";
import { saveRelationType } from "../properties/relations.js";
import type { Writer } from "../write.js";

/** In a symbol such as "mW" or "kWh", the case is part of the meaning. */
const SYMBOL = /^\p{Ll}\p{Lu}\p{L}{0,2}$/u;

type Content = Pick<TaxonomyFile, "fields" | "records">;

/** A header such as "Attribute: Weight" means the graph's "weight". */
export function adoptDeclaredNames({ fields = [], records }: Content, declared: Declarations): void {
  const names = {
    attribute: declared.attributes.map(({ name }) => name),
    relation: [...inversesOf(declared.relationTypes).keys()],
  };
  for (const field of fields) {
    const { role, name: given } = field;
    const name = names[role].find((known) => known.toLowerCase() === given.toLowerCase());
    if (!name || names[role].includes(given)) continue;
    field.name = name;
    for (const record of records) {
      const properties = role === "attribute" ? record.attributes : record.relations;
      for (const property of properties ?? []) if (property.name === given) property.name = name;
    }
  }
}

/** What the graph declares already stands, whatever the file says of it. */
export function warnOfMismatches({ fields = [] }: Content, declared: Declarations, warnings: Warnings): void {
  const inverses = inversesOf(declared.relationTypes);
  for (const field of fields) {
    const { name } = field;
    const type = declared.attributes.find((attribute) => attribute.name === name)?.type;
    const inverse = inverses.get(name);
    if (field.role === "attribute" && type && field.type && type !== field.type) {
      const problem = `The file has ${quoted(name)} as ${field.type.toLowerCase()}, and the graph as ${type.toLowerCase()}.`;
      warnings.flaw(undefined, problem, "The graph's type stands.");
    }
    if (field.role === "relation" && inverse && field.inverse && inverse !== field.inverse) {
      const problem = `The inverse of ${quoted(name)} is ${quoted(field.inverse)} in the file, and ${quoted(inverse)} in the graph.`;
      warnings.flaw(undefined, problem, "The graph's stands.");
    }
  }
}

/**
 * The graph's declarations, with those that the file brings. A source that calls a column a choice also brings its new
 * choices. In any other file, an unknown choice is more likely mistyped.
 */
export function declarationsWith(
  { fields = [], records }: Content,
  declared: Declarations,
  isSource: boolean,
): Declarations {
  const attributes = new Map(declared.attributes.map((attribute) => [attribute.name, attribute]));
  const relationTypes = [...declared.relationTypes];
  // Of two columns for one thing, the one that says more declares it.
  const detailedFirst = fields.toSorted((a, b) => detailOf(b) - detailOf(a));
  for (const field of detailedFirst) {
    const { name } = field;
    if (field.role === "relation") {
      if (!inversesOf(relationTypes).has(name)) relationTypes.push({ name, inverse: field.inverse ?? name });
      continue;
    }
    const known = attributes.get(name);
    if (known && !(isSource && field.type === "CHOICE")) continue;
    const attribute = known ?? { name, type: field.type ?? "TEXT", choices: [], inherited: field.inherited };
    const choices = attribute.type === "CHOICE" ? choicesWith(attribute, field.choices ?? [], records) : [];
    if (attribute.type !== "CHOICE" || choices.length > 0) attributes.set(name, { ...attribute, choices });
  }
  return { attributes: [...attributes.values()], relationTypes };
}

function detailOf(field: FileField): number {
  return (field.role === "attribute" ? [field.type, field.choices] : [field.inverse]).filter(Boolean).length;
}

/** The declared ones, then those that the file lists, then any others that it uses. */
function choicesWith(
  { name, choices }: AttributeDeclaration,
  listed: readonly string[],
  records: readonly ConceptRecord[],
): string[] {
  const known = unique([...choices, ...listed.map((choice) => cleanLabel(choice, "choice"))]);
  const values = records.flatMap((record) => record.attributes?.filter((own) => own.name === name) ?? []);
  const used = unique(values.map(({ value }) => value)).map((value) => cleanLabel(value, "choice"));
  const added = [...groupBy(unique([...known, ...used]), choiceKey).values()].flatMap((spellings) =>
    spellings.some((spelling) => SYMBOL.test(spelling)) ? spellings : spellings[0],
  );
  return unique([...known, ...added.sort()]);
}

export async function declareFields(writer: Writer, content: Content, isSource: boolean): Promise<void> {
  if (!content.fields?.length) return;
  const declared = await readDeclarations(writer);
  const { attributes, relationTypes } = declarationsWith(content, declared, isSource);
  for (const attribute of attributes) {
    if (declared.attributes.some((known) => isDeepStrictEqual(known, attribute))) continue;
    await declaring(attribute.name, saveAttribute(writer, attribute));
  }
  for (const type of relationTypes.slice(declared.relationTypes.length))
    await declaring(type.name, saveRelationType(writer, type));
}

/** A file may bring many, so a refusal must say which it is about. */
async function declaring(name: string, saving: Promise<unknown>): Promise<void> {
  try {
    await saving;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    throw new Refusal(error.code, `${quoted(name)} cannot be declared. ${error.message}`);
  }
}
