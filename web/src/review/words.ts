import type { QueuedFragment } from "../api/generated/graphql";
import { type Wording, wordingOf } from "../suggest/kinds";
import { nameOf } from "../ui/concepts";

export type QueuedTerm = Extract<QueuedFragment, { label: string }>;
export type QueuedFiling = QueuedFragment & { __typename: "FilingSuggestion" | "TagSuggestion" };
export type QueuedEntity = QueuedFragment & { __typename: "EntitySuggestion" };
export type QueuedMapping = QueuedFragment & { __typename: "MappingSuggestion" };
export type QueuedText = QueuedFragment & { __typename: "TextSuggestion" };

/** A term whose label a reviewer may correct. A concept that is being moved is renamed on its own page. */
export function isNewTerm(item: QueuedFragment): item is QueuedTerm {
  return "label" in item && !(item.__typename === "ParentSuggestion" && item.concept);
}

/** A suggestion in a line. An approved one is told by what came of it, since the reviewer may have corrected it. */
export function rowWordingOf(item: QueuedFragment): Wording {
  const { subject, claim } = wordingOf(item);
  if (item.__typename === "MappingSuggestion") return { subject, claim: `${claim} in ${item.targetGraph}` };
  if (item.review?.status !== "APPROVED") return { subject, claim };
  const { concept, entity, synonym, text } = item.review;
  const name = concept ? nameOf(concept) : "a deleted concept";
  switch (item.__typename) {
    case "ParentSuggestion":
      return { subject: concept?.label ?? subject, claim };
    case "SynonymSuggestion":
      return { subject: synonym ?? subject, claim };
    case "DismissalSuggestion":
    case "RelationSuggestion":
      return { subject, claim };
    case "TextSuggestion":
      return wordingOf({ ...item, value: text ?? item.value });
    case "ConceptSuggestion":
      return { subject: entity?.name ?? "A deleted entity", claim: `instance of ${name}` };
    case "TagSuggestion":
      return { subject, claim: `about ${name}` };
    case "EntitySuggestion":
      return { subject: entity?.name ?? subject, claim };
    case "FilingSuggestion":
      return { subject: entity?.name ?? subject, claim: `filed under ${name}` };
    case "MemberSuggestion":
      return { subject: entity?.name ?? subject, claim: `one of ${name}` };
  }
}
