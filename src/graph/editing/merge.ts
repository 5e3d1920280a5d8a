import { mappingsOf, mergedMappings, withMappings } from "../../common/concept-mappings.js";
import { relationsOf, withoutRelation, withRelation } from "../../common/concept-properties.js";
import {
  bestInLanguage,
  checkedTextCount,
  type ConceptText,
  withoutRepeatedNames,
} from "../../common/concept-texts.js";
import { fitOf } from "../../common/languages.js";
import { quoted, Refusal } from "../../common/refusal.js";
import { type ConceptEdit, editConcept, type EditedConcept } from "./concept-edits.js";
import { type Concept, replaceTexts, requireConcept, requireCurrent } from "../concepts.js";
import { Ancestry, edgesAround, insertEdges, type Link } from "../edges.js";
import { handOverDocuments } from "../documents/tags.js";
import { handOverEntities } from "../entities/memberships.js";
import { handOverMentions } from "../mentions/corrections.js";
import { saveMappings } from "../mappings/save-mappings.js";
import { isSameSlot } from "../properties/attribute-values.js";
import { saveProperties } from "../properties/save-properties.js";
import type { Author, Writer } from "../write.js";

/**
 * Gives another concept this one's texts, attributes, links, mappings, parents, children, entities and documents, and returns
 * that one. This one stays behind, deprecated, so that its key and id still lead somewhere.
 */
export async function mergeConcept(author: Author, merge: ConceptEdit & { intoId: number }): Promise<EditedConcept> {
  const { conceptId, intoId } = merge;
  if (conceptId === intoId) throw new Refusal("INVALID", "A concept cannot be merged into itself.", ["intoId"]);
  const { change } = await editConcept(author, merge, async (writer, source) => {
    const { tx } = writer;
    const target = await requireCurrent(writer, intoId, ["intoId"]);
    const texts = checkedTextCount(target, mergedTexts(target, source, writer.graph.language));
    await replaceTexts(writer, [{ ...target, texts }]);
    await handOverProperties(writer, source, await requireConcept(tx, intoId, []));
    const mappings = mergedMappings(mappingsOf(target), mappingsOf(source));
    await saveMappings(writer, [withMappings(await requireConcept(tx, intoId, []), mappings)]);
    await handOverEdges(writer, conceptId, intoId);
    await handOverEntities(writer, conceptId, intoId);
    await handOverDocuments(writer, conceptId, intoId);
    await handOverMentions(writer, "conceptId", conceptId, intoId);
    await tx.concept.updateMany({
      where: { OR: [{ id: conceptId }, { replacedById: conceptId }] },
      data: { deprecated: true, replacedById: intoId },
    });
    writer.summarise(`Merged ${quoted(source.label)} into ${quoted(target.label)}`);
  });
  return { change, concept: await requireConcept(author.db, intoId, []) };
}

/** The target keeps its label and definition. The source's become a synonym and a note, or fill a language that it lacks. */
function mergedTexts(target: Concept, source: Concept, graphLanguage: string): ConceptText[] {
  // Untagged text is in the graph's language, and leaves the others open.
  const isNative = ({ language }: ConceptText): boolean => !language || fitOf(language, graphLanguage) > 0;
  const compete = (own: ConceptText, text: ConceptText): boolean =>
    own.language === text.language ||
    (isNative(own) && isNative(text) && (!text.language || bestInLanguage([own, text], [graphLanguage]) === text));
  const gained = source.texts.flatMap((text): ConceptText | [] => {
    const rivals = target.texts.filter((own) => own.kind === text.kind && compete(own, text));
    if (rivals.some(({ value }) => value === text.value)) return [];
    if (rivals.length === 0) return text;
    if (text.kind === "PREFERRED_LABEL") return { ...text, kind: "ALTERNATIVE_LABEL" };
    return text.kind === "DEFINITION" ? { ...text, kind: "NOTE" } : text;
  });
  return withoutRepeatedNames([...target.texts, ...gained], graphLanguage);
}

/** The target keeps its own value of an attribute. The other ends of the links follow as the change ends. */
async function handOverProperties(writer: Writer, source: Concept, target: Concept): Promise<void> {
  const targetValues = target.attributes ?? [];
  const lacking = (source.attributes ?? []).filter((value) => !targetValues.some((other) => isSameSlot(value, other)));
  const combined = relationsOf(source).reduce(withRelation, { ...target, attributes: [...targetValues, ...lacking] });
  const linksToItself = relationsOf(combined).filter(({ key }) => key === source.key || key === target.key);
  const newTarget = linksToItself.reduce(withoutRelation, combined);
  const unlinkedSource = relationsOf(source).reduce(withoutRelation, source);
  await saveProperties(writer, [newTarget, unlinkedSource]);
}

async function handOverEdges(writer: Writer, sourceId: number, targetId: number): Promise<void> {
  const { parentIds, childIds } = await edgesAround(writer.tx, sourceId);
  await writer.tx.edge.deleteMany({ where: { OR: [{ parentId: sourceId }, { childId: sourceId }] } });
  const ancestry = await Ancestry.above(writer.tx, [targetId, ...parentIds]);
  const links: Link[] = [];
  const tryLink = (link: Link): boolean => {
    if (ancestry.closesCycle(link)) return false;
    ancestry.add(link);
    links.push(link);
    return true;
  };
  for (const childId of childIds) {
    if (tryLink({ parentId: targetId, childId })) continue;
    // A child that is above the target cannot go below it, so it takes the source's place.
    for (const parentId of parentIds) tryLink({ parentId, childId });
  }
  const above = ancestry.selfAndAncestors(targetId);
  for (const parentId of parentIds.filter((id) => !above.has(id))) tryLink({ parentId, childId: targetId });
  await insertEdges(
    writer,
    links.map((link) => ({ ...link, origin: "EDITED" })),
  );
}
