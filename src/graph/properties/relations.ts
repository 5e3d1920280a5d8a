// Declaring relation types, and linking concepts by them.
import {
  inversesOf,
  RELATED,
  type RelationDeclaration,
  withoutRelation,
  withRelation,
} from "../../common/concept-properties.js";
import { quoted, Refusal } from "../../common/refusal.js";
import { type ConceptEdit, editConcept, type EditedConcept } from "../editing/concept-edits.js";
import { requireConcept, requireCurrent } from "../concepts.js";
import { requireGraph } from "../graphs.js";
import { type Author, writeGraph, type Writer, type Written } from "../write.js";
import { cleanName, MAX_DECLARATIONS, readDeclarations } from "./declarations.js";
import { conceptsWithProperties, saveProperties } from "./save-properties.js";

/** With no inverse, the relation is symmetric. */
export interface GivenRelationType {
  name: string;
  inverse?: string | null;
}

export interface RelationEdit extends ConceptEdit {
  otherId: number;
  type: string;
}

export async function declareRelationType(
  author: Author,
  input: GivenRelationType & { graph: string },
): Promise<Written<{ relationType: RelationDeclaration }>> {
  const graph = await requireGraph(author.db, input.graph);
  return writeGraph(author, graph.id, "EDIT", async (writer) => {
    const relationType = await saveRelationType(writer, input);
    writer.summarise(`Declared the relation ${quoted(relationType.name)}`);
    return { relationType };
  });
}

/** Declaring the same one again does nothing. */
export async function saveRelationType(writer: Writer, given: GivenRelationType): Promise<RelationDeclaration> {
  const name = cleanName(given.name);
  const inverse = given.inverse?.trim() ? cleanName(given.inverse, "inverse") : name;
  const { relationTypes } = await readDeclarations(writer);
  const inverses = inversesOf(relationTypes);
  if (inverses.get(name) === inverse) return { name, inverse };
  const taken = [name, inverse].find((either) => inverses.has(either));
  if (taken) {
    const message = `There is a relation ${quoted(taken)} already, whose inverse is ${quoted(inverses.get(taken) ?? "")}.`;
    throw new Refusal("DUPLICATE", message, [taken === name ? "name" : "inverse"]);
  }
  if (relationTypes.length >= MAX_DECLARATIONS)
    throw new Refusal("INVALID", `A graph can have up to ${MAX_DECLARATIONS} relation types.`, ["name"]);
  await writer.tx.relationType.create({ data: { graphId: writer.graph.id, name, inverse } });
  return { name, inverse };
}

/** Its links go with it. */
export async function removeRelationType(
  author: Author,
  input: { graph: string; name: string },
): Promise<Written<object>> {
  const graph = await requireGraph(author.db, input.graph);
  return writeGraph(author, graph.id, "EDIT", async (writer) => {
    const { name, inverse } = await relationNamed(writer, input.name, "name");
    if (name === RELATED) throw new Refusal("INVALID", `Every graph has the relation ${quoted(RELATED)}.`, ["name"]);
    const names = [name, inverse];
    const concepts = await conceptsWithProperties(writer);
    for (const concept of concepts) concept.relations &&= concept.relations.filter((own) => !names.includes(own.name));
    await saveProperties(writer, concepts);
    await writer.tx.relationType.deleteMany({ where: { graphId: graph.id, name: { in: names } } });
    writer.summarise(`Removed the relation ${quoted(name)}`);
    return {};
  });
}

async function relationNamed(writer: Writer, given: string, field: string): Promise<RelationDeclaration> {
  const name = cleanName(given, field);
  const inverse = inversesOf((await readDeclarations(writer)).relationTypes).get(name);
  if (inverse) return { name, inverse };
  throw new Refusal("NOT_FOUND", `The graph declares no relation ${quoted(name)}.`, [field]);
}

export function relateConcepts(author: Author, edit: RelationEdit): Promise<EditedConcept> {
  return editConcept(author, edit, async (writer, concept) => {
    if (edit.otherId === concept.id) throw new Refusal("INVALID", "A concept cannot be linked to itself.", ["otherId"]);
    await requireCurrent(writer, concept.id, ["conceptId"]);
    const other = await requireCurrent(writer, edit.otherId, ["otherId"]);
    const { name } = await relationNamed(writer, edit.type, "type");
    await saveProperties(writer, [withRelation(concept, { name, key: other.key })]);
    writer.summarise(`Linked ${quoted(concept.label)} to ${quoted(other.label)} as ${quoted(name)}`);
  });
}

export function unrelateConcepts(author: Author, edit: RelationEdit): Promise<EditedConcept> {
  return editConcept(author, edit, async (writer, concept) => {
    const other = await requireConcept(writer.tx, edit.otherId, ["otherId"], concept.graphId);
    const { name } = await relationNamed(writer, edit.type, "type");
    await saveProperties(writer, [withoutRelation(concept, { name, key: other.key })]);
    writer.summarise(`Removed the link ${quoted(name)} from ${quoted(concept.label)} to ${quoted(other.label)}`);
  });
}
