// Approving a term must not make a second concept of one that the graph has. Two branches may still share a label.
import { append } from "../../common/collections.js";
import { textsIn } from "../../common/concept-texts.js";
import { foldName } from "../../common/names.js";
import { quoted, Refusal } from "../../common/refusal.js";
import { isSameName } from "../../common/same-name.js";
import type { Graph, Queryable } from "../../db/database.js";
import { type Concept, conceptsNamed } from "../../graph/concepts.js";
import { Ancestry } from "../../graph/edges.js";
import type { Writer } from "../../graph/write.js";
import type { Item } from "../decisions.js";
import type { TermConcepts } from "../nesting/terms-above.js";
import type { ParentProposal } from "./parent.js";

type Placement = Item<ParentProposal>;
type Namesake = { concept: Concept; isSynonym: boolean };
/** What a term goes under: a concept's id, the subject of a term that is no concept yet, or nothing. */
type Place = number | string | undefined;

/** A function from each of the labels to the concepts that go by it in the graph's language. */
export async function findNamesakes(
  db: Queryable,
  { id, language }: Graph,
  labels: readonly string[],
): Promise<(label: string) => Namesake[]> {
  const named = await conceptsNamed(db, id, labels.map(foldName));
  return (label) =>
    (named.get(foldName(label)) ?? []).flatMap((concept) => {
      if (isSameName(concept.label, label)) return { concept, isSynonym: false };
      const synonyms = textsIn(concept.texts, ["ALTERNATIVE_LABEL", "HIDDEN_LABEL"], language);
      return synonyms.some((synonym) => isSameName(synonym, label)) ? { concept, isSynonym: true } : [];
    });
}

export interface DuplicateCheck {
  /** `ownId` is the concept that an earlier approval made of the term. */
  obstacle(item: Placement, ownId?: number): Refusal | undefined;
  /** The term counts as a sibling of those that come after it in the call. */
  accept(item: Placement): void;
}

export async function duplicateCheck(
  { tx, graph }: Writer,
  items: readonly Placement[],
  termConcepts: TermConcepts,
  correctedLabel?: string,
): Promise<DuplicateCheck> {
  const labelOf = ({ proposal }: Placement): string => correctedLabel ?? proposal.label;
  const placeOf = ({ proposal: { above, parentId } }: Placement): Place =>
    above ? (termConcepts.get(above[0].subject) ?? above[0].subject) : parentId;
  const slotOf = (item: Placement): string => `${placeOf(item)} ${foldName(labelOf(item))}`;
  const labels = items.filter(({ proposal }) => !proposal.conceptId).map(labelOf);
  const namesakesOf = await findNamesakes(tx, graph, labels);
  const ancestry = await Ancestry.above(
    tx,
    [...new Set(labels)].flatMap(namesakesOf).map(({ concept }) => concept.id),
  );
  const accepted = new Map<string, Placement[]>();

  function isIn(place: Place, { id }: Concept): boolean {
    const parentIds: readonly Place[] = ancestry.parentsOf(id);
    return place === undefined ? parentIds.length === 0 : parentIds.includes(place);
  }

  function causeOf(item: Placement, ownId?: number): string | undefined {
    const { conceptId, isGroup, synonymOfIds = [] } = item.proposal;
    if (conceptId) return undefined;
    const label = labelOf(item);
    const namesakes = namesakesOf(label).filter(({ concept }) => concept.id !== ownId);
    const sibling = namesakes.find(({ concept }) => isIn(placeOf(item), concept));
    if (sibling) return `is the name of ${quoted(sibling.concept.label)}, which is in that place already`;
    const isTwin = (other: Placement): boolean => other.subject !== item.subject && isSameName(labelOf(other), label);
    if (accepted.get(slotOf(item))?.some(isTwin))
      return "is the name of another term that this call puts in that place";
    // A group is named for its own children, whatever the name means elsewhere.
    if (ownId || isGroup) return undefined;
    const holder = namesakes.find(({ concept, isSynonym }) => isSynonym && !synonymOfIds.includes(concept.id));
    return holder && `is now a synonym of ${quoted(holder.concept.label)}`;
  }

  return {
    obstacle(item, ownId) {
      const cause = causeOf(item, ownId);
      if (!cause) return undefined;
      const advice = "Approve it as another name for that concept, give it another label, or reject it";
      return new Refusal("STALE", `${quoted(labelOf(item))} ${cause}. ${advice}.`, item.field);
    },
    accept(item) {
      append(accepted, slotOf(item), item);
    },
  };
}
