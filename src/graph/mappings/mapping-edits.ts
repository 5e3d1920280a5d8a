// Mappings that somebody makes or removes by hand, and the base IRI that lets IRIs lead to a graph.
import type { ConceptMapping, MappingRelation, MappingTarget } from "../../common/concept-mappings.js";
import { quoted, Refusal } from "../../common/refusal.js";
import { checkedText, cleanLabel, MAX_LENGTH } from "../../common/text.js";
import type { Database, Graph } from "../../db/database.js";
import { requireCurrent } from "../concepts.js";
import { type ConceptEdit, editConcept, type EditedConcept } from "../editing/concept-edits.js";
import { requireGraph } from "../graphs.js";
import { withGraphLock } from "../lock.js";
import type { Author, Writer } from "../write.js";
import { type MappedGraph, resolverOf } from "./crosswalk.js";
import { addMappings, removeMappings } from "./save-mappings.js";

export interface MappingEdit extends ConceptEdit {
  targetGraph?: string | null;
  targetKey?: string | null;
  iri?: string | null;
}

export interface MappingAddition extends MappingEdit {
  relation: MappingRelation;
  confidence?: number | null;
  replace?: boolean;
}

function targetOf({ targetGraph, targetKey, iri }: MappingEdit): MappingTarget {
  if (targetGraph != null && iri == null) return { graph: targetGraph, key: targetKey ?? undefined };
  if (targetGraph == null && targetKey == null && iri != null) return { iri };
  throw new Refusal("INVALID", "A mapping leads either to a graph and a key in it, or to an IRI.", ["targetGraph"]);
}

/** `target` is the state of `targetGraph` that the caller has opened, and may read. */
export function addMapping(author: Author, edit: MappingAddition, target?: MappedGraph): Promise<EditedConcept> {
  const { relation, replace } = edit;
  const { key, iri = "" } = targetOf(edit);
  const confidence = edit.confidence ?? undefined;
  if (confidence !== undefined && !(confidence >= 0 && confidence <= 1))
    throw new Refusal("INVALID", `A confidence is from 0 to 1, not ${confidence}.`, ["confidence"]);
  if (relation === "NONE" && (!target || key !== undefined))
    throw new Refusal("INVALID", "That there is no match is said of a graph, with no key and no IRI.", ["relation"]);
  if (relation !== "NONE" && target && key === undefined)
    throw new Refusal("INVALID", `Give the key of a concept in ${quoted(target.key)}.`, ["targetKey"]);

  return editConcept(author, edit, async (writer, concept) => {
    await requireCurrent(writer, concept.id, ["conceptId"]);
    const { mapping, name } = target
      ? await mappingToGraph(writer, target, relation, key)
      : { mapping: { relation, iri: cleanLabel(iri, "iri") }, name: quoted(iri) };
    await addMappings(writer, [{ conceptId: concept.id, mapping: { ...mapping, confidence } }], { replace });
    writer.summarise(`Mapped ${quoted(concept.label)} to ${name}`);
  });
}

/** The summary names nothing of the target, since the history can be read without the right to read that. */
async function mappingToGraph(
  { tx, graph }: Writer,
  target: MappedGraph,
  relation: MappingRelation,
  key: string | undefined,
): Promise<{ mapping: ConceptMapping; name: string }> {
  if (target.id === graph.id) {
    const message = "A mapping leads to another graph. Within one graph, merge or link the concepts.";
    throw new Refusal("INVALID", message, ["targetGraph"]);
  }
  const mapping = { relation, graph: target.key, key, release: target.release?.name };
  const resolved = (await resolverOf(tx, target, [mapping]))(mapping);
  if (resolved?.isBroken) {
    const message = `The graph ${quoted(target.key)} has no concept in use with the key ${quoted(key ?? "")}.`;
    throw new Refusal("NOT_FOUND", message, ["targetKey"]);
  }
  const name = relation === "NONE" ? "nothing in another graph" : "a concept of another graph";
  return { mapping: { ...mapping, key: resolved?.target?.key }, name };
}

export function removeMapping(author: Author, edit: MappingEdit): Promise<EditedConcept> {
  const mapping = targetOf(edit);
  return editConcept(author, edit, async (writer, { id, label }) => {
    if ((await removeMappings(writer, [{ conceptId: id, mapping }])).length === 0)
      throw new Refusal("NOT_FOUND", `${quoted(label)} has no such mapping.`, [mapping.graph ? "targetKey" : "iri"]);
    writer.summarise(`Removed a mapping of ${quoted(label)}`);
  });
}

/** A scheme, characters that an IRI may hold, and an end after which a key can stand. */
const BASE_IRI = /^[a-z][a-z\d+.-]*:[^\s\p{Cc}<>"{}|\\^`]+[/#:_=-]$/iu;

export function cleanBaseIri(given: string): string {
  const baseIri = checkedText(given, "baseIri", MAX_LENGTH.key).trim();
  if (BASE_IRI.test(baseIri) && URL.canParse(baseIri)) return baseIri;
  const rule = "is an absolute IRI that ends in one of / # : _ = -, such as https://example.com/categories/";
  throw new Refusal("INVALID", `${quoted(baseIri)} cannot be a base IRI, which ${rule}.`, ["baseIri"]);
}

/** It says where the graph is published, and so holds for its releases too. A blank one removes it. */
export async function setBaseIri(db: Database, key: string, given: string | null | undefined): Promise<Graph> {
  const baseIri = given?.trim() ? cleanBaseIri(given) : null;
  const { id } = await requireGraph(db, key);
  return withGraphLock(db, id, (tx) => tx.graph.update({ where: { id }, data: { baseIri } }));
}
