// Declaring relation types, and linking concepts by theirs.
import {
  inversesOf,
  RELATED,
  type RelationDeclaration,
  type RelationHolder,
  withoutRelation,
  withRelation,
} from "../../common/concept-properties.js";
import { quoted, Refusal } from "../../common/refusal.js";
import type { RelationType } from "../../db/database.js";
import { type ConceptEdit, editConcept, type EditedConcept } from "../editing/concept-edits.js";
import { requireConcept, requireCurrent } from "../concepts.js";
import { makeSymmetric } from "../entities/entity-relations.js";
import { requireGraph } from "../graphs.js";
import { type Author, writeGraph, type Writer, type Written } from "../write.js";
import { cleanName, MAX_DECLARATIONS, MAX_NAME_LENGTH, readRelationTypes, storedHolder } from "./declarations.js";
import { conceptsWithProperties, saveProperties } from "./save-properties.js";

/** With no inverse, the relation is symmetric. */
export interface GivenRelationType {
  /** By default, concepts. */
  holder?: RelationHolder;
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

/** For a file's relation between entities that names no inverse. To take it for symmetric would state what the file does not. */
export function standInInverse(name: string): string {
  return `inverse of ${name}`.slice(0, MAX_NAME_LENGTH).toWellFormed().trim();
}

/** Declaring the same one again does nothing, except that it replaces a stand-in for its inverse. */
export async function saveRelationType(writer: Writer, given: GivenRelationType): Promise<RelationDeclaration> {
  const name = cleanName(given.name);
  const inverse = given.inverse?.trim() ? cleanName(given.inverse, "inverse") : name;
  const { holder = "CONCEPT" } = given;
  const relationTypes = await readRelationTypes(writer, holder);
  const inverses = inversesOf(relationTypes, holder);
  if (inverses.get(name) === inverse) return { name, inverse };
  const unfinished = relationTypes.find((type) => type.name === name && type.inverse === standInInverse(name));
  if (holder === "ENTITY" && unfinished && (inverse === name || !inverses.has(inverse))) {
    await writer.tx.relationType.update({ where: { id: unfinished.id }, data: { inverse } });
    if (inverse === name) await makeSymmetric(writer, unfinished.id);
    return { name, inverse };
  }
  const taken = [name, inverse].find((either) => inverses.has(either));
  if (taken) {
    const message = `There is a relation ${quoted(taken)} already, whose inverse is ${quoted(inverses.get(taken) ?? "")}.`;
    throw new Refusal("DUPLICATE", message, [taken === name ? "name" : "inverse"]);
  }
  if (relationTypes.length >= MAX_DECLARATIONS)
    throw new Refusal("INVALID", `A graph can have up to ${MAX_DECLARATIONS} relation types.`, ["name"]);
  await writer.tx.relationType.create({
    data: { graphId: writer.graph.id, holder: storedHolder(holder), name, inverse },
  });
  return { name, inverse };
}

/** Its links go with it. */
export async function removeRelationType(
  author: Author,
  { holder = "CONCEPT", ...input }: { graph: string; name: string; holder?: RelationHolder },
): Promise<Written<object>> {
  const graph = await requireGraph(author.db, input.graph);
  return writeGraph(author, graph.id, "EDIT", async (writer) => {
    if (holder === "CONCEPT" && cleanName(input.name) === RELATED)
      throw new Refusal("INVALID", `Every graph has the relation ${quoted(RELATED)}.`, ["name"]);
    const { name, type } = await relationNamed(writer, holder, input.name, "name");
    // Entities' links are rows, which are deleted with their type.
    const concepts = holder === "CONCEPT" ? await conceptsWithProperties(writer) : [];
    for (const concept of concepts) concept.relations &&= concept.relations.filter((own) => !isCalled(type, own.name));
    await saveProperties(writer, concepts);
    await writer.tx.relationType.delete({ where: { id: type.id } });
    writer.summarise(`Removed the relation ${quoted(name)}`);
    return {};
  });
}

export function isCalled(type: RelationDeclaration, name: string): boolean {
  return type.name === name || type.inverse === name;
}

/** The declared type that has the name, as its own or as its inverse. */
export async function relationNamed(
  writer: Writer,
  holder: RelationHolder,
  given: string,
  field: string,
): Promise<{ name: string; type: RelationType }> {
  const name = cleanName(given, field);
  const type = (await readRelationTypes(writer, holder)).find((declared) => isCalled(declared, name));
  if (type) return { name, type };
  const between = holder === "ENTITY" ? " between entities" : "";
  throw new Refusal("NOT_FOUND", `The graph declares no relation ${quoted(name)}${between}.`, [field]);
}

async function linkNamed(writer: Writer, given: string): Promise<string> {
  return cleanName(given, "type") === RELATED ? RELATED : (await relationNamed(writer, "CONCEPT", given, "type")).name;
}

export function relateConcepts(author: Author, edit: RelationEdit): Promise<EditedConcept> {
  return editConcept(author, edit, async (writer, concept) => {
    if (edit.otherId === concept.id) throw new Refusal("INVALID", "A concept cannot be linked to itself.", ["otherId"]);
    await requireCurrent(writer, concept.id, ["conceptId"]);
    const other = await requireCurrent(writer, edit.otherId, ["otherId"]);
    const name = await linkNamed(writer, edit.type);
    await saveProperties(writer, [withRelation(concept, { name, key: other.key })]);
    writer.summarise(`Linked ${quoted(concept.label)} to ${quoted(other.label)} as ${quoted(name)}`);
  });
}

export function unrelateConcepts(author: Author, edit: RelationEdit): Promise<EditedConcept> {
  return editConcept(author, edit, async (writer, concept) => {
    const other = await requireConcept(writer.tx, edit.otherId, ["otherId"], concept.graphId);
    const name = await linkNamed(writer, edit.type);
    await saveProperties(writer, [withoutRelation(concept, { name, key: other.key })]);
    writer.summarise(`Removed the link ${quoted(name)} from ${quoted(concept.label)} to ${quoted(other.label)}`);
  });
}
