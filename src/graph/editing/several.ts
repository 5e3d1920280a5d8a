// One edit to several concepts, as one change: it is made to all of them, or to none.
import { quoted, Refusal } from "../../common/refusal.js";
import { counted } from "../../common/text.js";
import { type Concept, requireConcept } from "../concepts.js";
import { branchSubject, refuseUnseen } from "../history/unseen.js";
import { type GivenValue, saveValues } from "../properties/attributes.js";
import { type Author, writeGraph, type Writer, type Written } from "../write.js";
import { type ConceptEdit, requireVersion } from "./concept-edits.js";
import { deprecate, type Deprecation } from "./deprecation.js";
import { relocate } from "./hierarchy.js";

export interface SeveralEdit {
  concepts: ConceptEdit[];
}

/** Each leaves all of its parents. With no new one, they become roots. */
export function moveConcepts(author: Author, move: SeveralEdit & { parentId?: number }): Promise<Written<object>> {
  return editSeveral(author, move, async (writer, concepts) => {
    let destination = "";
    for (const concept of concepts) destination = await relocate(writer, concept, move);
    writer.summarise(`Moved ${subjectOf(concepts)} ${destination}`);
  });
}

export function deprecateConcepts(
  author: Author,
  edit: SeveralEdit & Omit<Deprecation, keyof ConceptEdit>,
): Promise<Written<object>> {
  return editSeveral(author, edit, async (writer, concepts) => {
    if (concepts.some(({ id }) => id === edit.replacementId))
      throw new Refusal("INVALID", "The replacement is among the concepts to deprecate.", ["replacementId"]);
    for (const concept of concepts) await refuseUnseen(writer, edit, branchSubject(concept));
    for (const concept of concepts) await deprecate(writer, concept, edit);
    writer.summarise(`Deprecated ${subjectOf(concepts)}${edit.children === "DEPRECATE" ? " and all below" : ""}`);
  });
}

export function setAttributeValuesOfConcepts(
  author: Author,
  edit: SeveralEdit & { values: GivenValue[] },
): Promise<Written<object>> {
  return editSeveral(author, edit, async (writer, concepts) => {
    await saveValues(writer, concepts, edit.values);
    writer.summarise(`Set the attributes of ${subjectOf(concepts)}`);
  });
}

/** Every version is checked before anything is written, since editing one concept can raise another's. */
async function editSeveral(
  author: Author,
  { concepts: seen }: SeveralEdit,
  edit: (writer: Writer, concepts: Concept[]) => Promise<void>,
): Promise<Written<object>> {
  if (seen.length === 0) throw new Refusal("INVALID", "Give at least one concept.", ["concepts"]);
  const { graphId } = await requireConcept(author.db, seen[0].conceptId, ["concepts", "0", "conceptId"]);
  return writeGraph(author, graphId, "EDIT", async (writer) => {
    const concepts = new Map<number, Concept>();
    for (const [index, { conceptId, version }] of seen.entries()) {
      const place = ["concepts", `${index}`];
      const concept = await requireConcept(writer.tx, conceptId, [...place, "conceptId"], graphId);
      requireVersion(concept, version, [...place, "version"]);
      concepts.set(conceptId, concept);
    }
    await edit(writer, [...concepts.values()]);
    return {};
  });
}

function subjectOf([first, ...others]: Concept[]): string {
  return quoted(first.label) + (others.length > 0 ? ` and ${counted(others.length, "other concept")}` : "");
}
