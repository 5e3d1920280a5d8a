// Declaring attributes, and giving concepts and entities their values.
import { isDeepStrictEqual } from "node:util";
import type {
  AttributeDeclaration,
  AttributeHolder,
  AttributeType,
  AttributeValue,
} from "../../common/concept-properties.js";
import { canonicalLanguage } from "../../common/languages.js";
import { quoted, Refusal } from "../../common/refusal.js";
import { cleanLabel } from "../../common/text.js";
import { sql } from "../../db/database.js";
import { mapInTurns } from "../../processes/turns.js";
import type { Concept } from "../concepts.js";
import { type ConceptEdit, editConcept, type EditedConcept } from "../editing/concept-edits.js";
import { requireGraph } from "../graphs.js";
import { attributeSubject, refuseUnseen, type Seen } from "../history/unseen.js";
import { type Author, writeGraph, type Writer, type Written } from "../write.js";
import { checkedValue, isSameSlot, withValue } from "./attribute-values.js";
import { cleanName, isHeldBy, MAX_DECLARATIONS, readAttributes, storedHolder } from "./declarations.js";
import { rewriteDocumentValues } from "./document-values.js";
import { edited, entityValues, saveEntityValues } from "./entity-values.js";
import { conceptsWithProperties, saveProperties } from "./save-properties.js";

export const MAX_CHOICES = 1000;

export interface GivenAttribute {
  /** By default, concepts. */
  holder?: AttributeHolder;
  name: string;
  type: AttributeType;
  choices?: string[] | null;
  inherited: boolean;
}

export interface GivenValue {
  name: string;
  /** Null or blank removes the value. */
  value?: string | null;
  language?: string | null;
}

/** Declares an attribute, or changes the one with that name. */
export async function declareAttribute(
  author: Author,
  input: GivenAttribute & Seen & { graph: string },
): Promise<Written<{ attribute: AttributeDeclaration }>> {
  const graph = await requireGraph(author.db, input.graph);
  return writeGraph(author, graph.id, "EDIT", async (writer) => {
    await refuseUnseen(
      writer,
      input,
      attributeSubject(graph.id, cleanName(input.name), isHeldBy(input.holder ?? "CONCEPT")),
    );
    const attribute = await saveAttribute(writer, input);
    writer.summarise(`Declared the attribute ${quoted(attribute.name)}`);
    return { attribute };
  });
}

/** It is refused if a stored value would no longer fit. */
export async function saveAttribute(writer: Writer, given: GivenAttribute): Promise<AttributeDeclaration> {
  const { tx, graph } = writer;
  const { holder = "CONCEPT" } = given;
  const owner = { graphId: graph.id, holder: storedHolder(holder) };
  const attribute = {
    name: cleanName(given.name),
    type: given.type,
    choices: choicesOf(given),
    inherited: holder === "CONCEPT" && given.inherited,
  };
  const attributes = await readAttributes(writer, holder);
  const former = attributes.find(({ name }) => name === attribute.name);
  if (!former) {
    if (attributes.length >= MAX_DECLARATIONS)
      throw new Refusal("INVALID", `A graph can have up to ${MAX_DECLARATIONS} attributes.`, ["name"]);
    await tx.attribute.create({ data: { ...owner, ...attribute } });
  } else if (!isDeepStrictEqual(former, attribute)) {
    await rewriteValues(writer, holder, attribute.name, (own) => [checkedValue(attribute, own.value, own.language)]);
    await tx.attribute.updateMany({ where: { ...owner, name: attribute.name }, data: attribute });
  }
  return attribute;
}

function choicesOf({ type, choices }: GivenAttribute): string[] {
  const spellings = new Set((choices ?? []).map((choice) => cleanLabel(choice, "choices")));
  if (type !== "CHOICE" && spellings.size > 0)
    throw new Refusal("INVALID", "Only a choice attribute has choices.", ["choices"]);
  if (type === "CHOICE" && (spellings.size === 0 || spellings.size > MAX_CHOICES)) {
    const message = `A choice attribute needs from 1 to ${MAX_CHOICES} choices.`;
    throw new Refusal("INVALID", message, ["choices"]);
  }
  return [...spellings];
}

/** Puts what `rewrite` gives in the place of each value of the attribute. */
async function rewriteValues(
  writer: Writer,
  holder: AttributeHolder,
  name: string,
  rewrite: (value: AttributeValue) => AttributeValue[],
): Promise<void> {
  function rewritten(values: AttributeValue[] | null, owner: string): AttributeValue[] | null {
    try {
      return values && values.flatMap((own) => (own.name === name ? rewrite(own) : own));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      const message = `The value of the ${holder.toLowerCase()} ${quoted(owner)} would not fit. ${error.message}`;
      throw new Refusal("INVALID", message, ["type"]);
    }
  }
  if (holder === "CONCEPT") {
    const concepts = await conceptsWithProperties(writer);
    await saveProperties(
      writer,
      concepts.map((own) => ({ ...own, attributes: rewritten(own.attributes, own.key) })),
    );
    return;
  }
  if (holder === "DOCUMENT") return rewriteDocumentValues(writer, name, rewritten);
  const entities = await entityValues(writer, sql`attributes @> ${JSON.stringify([{ name }])}::jsonb`);
  await saveEntityValues(
    writer,
    await mapInTurns(entities, (own) => {
      const attributes = rewritten(own.attributes, own.key ?? own.name);
      const isRemoved = !attributes?.some((value) => value.name === name);
      const overridden = own.overridden?.filter((value) => !isRemoved || value.name !== name) ?? null;
      return { ...own, attributes, overridden };
    }),
  );
}

/** Its values go with it. */
export async function removeAttribute(
  author: Author,
  { holder = "CONCEPT", ...input }: Seen & { graph: string; name: string; holder?: AttributeHolder },
): Promise<Written<object>> {
  const graph = await requireGraph(author.db, input.graph);
  return writeGraph(author, graph.id, "EDIT", async (writer) => {
    const { name } = attributeNamed(await readAttributes(writer, holder), input.name);
    await refuseUnseen(writer, input, attributeSubject(graph.id, name, isHeldBy(holder)));
    await rewriteValues(writer, holder, name, () => []);
    await writer.tx.attribute.deleteMany({ where: { graphId: graph.id, holder: storedHolder(holder), name } });
    writer.summarise(`Removed the attribute ${quoted(name)}`);
    return {};
  });
}

function attributeNamed(attributes: readonly AttributeDeclaration[], given: string): AttributeDeclaration {
  const attribute = attributes.find(({ name }) => name === cleanName(given));
  if (attribute) return attribute;
  throw new Refusal("NOT_FOUND", `The graph declares no attribute ${quoted(given)}.`, ["name"]);
}

/** Sets or removes some values, and leaves the concept's others as they are. */
export function setAttributeValues(
  author: Author,
  edit: ConceptEdit & { values: GivenValue[] },
): Promise<EditedConcept> {
  return editConcept(author, edit, async (writer, concept) => {
    await saveValues(writer, [concept], edit.values);
    writer.summarise(`Set the attributes of ${quoted(concept.label)}`);
  });
}

/** Gives each of the concepts the values. */
export async function saveValues(writer: Writer, concepts: readonly Concept[], values: GivenValue[]): Promise<void> {
  const apply = valueSetter(await readAttributes(writer, "CONCEPT"), values, "values");
  await saveProperties(
    writer,
    concepts.map((concept) => ({ ...concept, attributes: apply(concept.attributes) })),
  );
}

/** Sets or removes some values, and leaves the entity's others as they are. */
export async function saveValuesOfEntity(
  writer: Writer,
  entityId: number,
  values?: GivenValue[] | null,
): Promise<void> {
  if (!values?.length) return;
  const apply = valueSetter(await readAttributes(writer, "ENTITY"), values, "attributes");
  const [entity] = await entityValues(writer, sql`id = ${entityId}`);
  await saveEntityValues(writer, [edited(entity, apply(entity.attributes))]);
}

/** Checks the values of the input's `field`, and returns what puts them among a holder's own. */
export function valueSetter(
  declared: readonly AttributeDeclaration[],
  values: readonly GivenValue[],
  field: string,
): (own: AttributeValue[] | null) => AttributeValue[] {
  const edits = values.map(({ name, value, language }, index) => {
    try {
      const attribute = attributeNamed(declared, name);
      const slot = { name: attribute.name, language: language ? canonicalLanguage(language) : undefined };
      const checked = value?.trim() ? checkedValue(attribute, value, language) : undefined;
      return { slot, checked };
    } catch (error) {
      throw error instanceof Refusal ? error.at(field, index, ...(error.field ?? [])) : error;
    }
  });
  return (own) =>
    edits.reduce(
      (held, { slot, checked }) =>
        checked ? withValue(held, checked) : held.filter((other) => !isSameSlot(other, slot)),
      own ?? [],
    );
}
