// Declaring attributes, and giving concepts their values.
import { isDeepStrictEqual } from "node:util";
import type { AttributeDeclaration, AttributeType } from "../../common/concept-properties.js";
import { canonicalLanguage } from "../../common/languages.js";
import { quoted, Refusal } from "../../common/refusal.js";
import { cleanLabel } from "../../common/text.js";
import type { Concept } from "../concepts.js";
import { type ConceptEdit, editConcept, type EditedConcept } from "../editing/concept-edits.js";
import { requireGraph } from "../graphs.js";
import { attributeSubject, refuseUnseen, type Seen } from "../history/unseen.js";
import { type Author, writeGraph, type Writer, type Written } from "../write.js";
import { checkedValue, isSameSlot, withValue } from "./attribute-values.js";
import { cleanName, MAX_DECLARATIONS, readDeclarations } from "./declarations.js";
import { conceptsWithProperties, saveProperties } from "./save-properties.js";

export const MAX_CHOICES = 1000;

export interface GivenAttribute {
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
    await refuseUnseen(writer, input, attributeSubject(graph.id, cleanName(input.name)));
    const attribute = await saveAttribute(writer, input);
    writer.summarise(`Declared the attribute ${quoted(attribute.name)}`);
    return { attribute };
  });
}

/** It is refused if a concept has a value that would no longer fit. */
export async function saveAttribute(writer: Writer, given: GivenAttribute): Promise<AttributeDeclaration> {
  const { tx, graph } = writer;
  const attribute = {
    name: cleanName(given.name),
    type: given.type,
    choices: choicesOf(given),
    inherited: given.inherited,
  };
  const { attributes } = await readDeclarations(writer);
  const former = attributes.find(({ name }) => name === attribute.name);
  if (!former) {
    if (attributes.length >= MAX_DECLARATIONS)
      throw new Refusal("INVALID", `A graph can have up to ${MAX_DECLARATIONS} attributes.`, ["name"]);
    await tx.attribute.create({ data: { graphId: graph.id, ...attribute } });
  } else if (!isDeepStrictEqual(former, attribute)) {
    await convertValues(writer, attribute);
    await tx.attribute.updateMany({ where: { graphId: graph.id, name: attribute.name }, data: attribute });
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

async function convertValues(writer: Writer, attribute: AttributeDeclaration): Promise<void> {
  const concepts = await conceptsWithProperties(writer);
  for (const concept of concepts) {
    try {
      concept.attributes &&= concept.attributes.map((own) =>
        own.name === attribute.name ? checkedValue(attribute, own.value, own.language) : own,
      );
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      const message = `The value of the concept ${quoted(concept.key)} would not fit. ${error.message}`;
      throw new Refusal("INVALID", message, ["type"]);
    }
  }
  await saveProperties(writer, concepts);
}

/** Its values go with it. */
export async function removeAttribute(
  author: Author,
  input: Seen & { graph: string; name: string },
): Promise<Written<object>> {
  const graph = await requireGraph(author.db, input.graph);
  return writeGraph(author, graph.id, "EDIT", async (writer) => {
    const { name } = attributeNamed((await readDeclarations(writer)).attributes, input.name);
    await refuseUnseen(writer, input, attributeSubject(graph.id, name));
    const concepts = await conceptsWithProperties(writer);
    for (const concept of concepts) concept.attributes &&= concept.attributes.filter((own) => own.name !== name);
    await saveProperties(writer, concepts);
    await writer.tx.attribute.deleteMany({ where: { graphId: graph.id, name } });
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
  const declared = (await readDeclarations(writer)).attributes;
  const edited = concepts.map((concept) => ({ ...concept, attributes: concept.attributes ?? [] }));
  for (const [index, { name, value, language }] of values.entries()) {
    try {
      const attribute = attributeNamed(declared, name);
      const slot = { name: attribute.name, language: language ? canonicalLanguage(language) : undefined };
      const checked = value?.trim() ? checkedValue(attribute, value, language) : undefined;
      for (const concept of edited)
        concept.attributes = checked
          ? withValue(concept.attributes, checked)
          : concept.attributes.filter((own) => !isSameSlot(own, slot));
    } catch (error) {
      throw error instanceof Refusal ? error.at("values", index, ...(error.field ?? [])) : error;
    }
  }
  await saveProperties(writer, edited);
}
