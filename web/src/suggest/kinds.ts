// The console's words for each kind of suggestion.
import type { ClaimFragment, NamedFragment, SuggestionKind } from "../api/generated/graphql";

interface KindWords {
  typename: ClaimFragment["__typename"];
  /** As a choice of the queue's filter. */
  title: string;
  /** What approving does, after a count of one and of several. */
  approval: [one: string, several: string];
}

/** A term's three answers. */
export const VERDICTS = {
  ParentSuggestion: "New",
  SynonymSuggestion: "Already there",
  DismissalSuggestion: "Not ours",
};

export const KINDS: Record<SuggestionKind, KindWords> = {
  PARENT: {
    typename: "ParentSuggestion",
    title: "New terms and moves",
    approval: ["concept goes under a parent", "concepts go under a parent"],
  },
  SYNONYM: {
    typename: "SynonymSuggestion",
    title: VERDICTS.SynonymSuggestion,
    approval: ["term is already there, and becomes a synonym", "terms are already there, and become synonyms"],
  },
  DISMISSAL: {
    typename: "DismissalSuggestion",
    title: VERDICTS.DismissalSuggestion,
    approval: ["term is not ours, and is set aside", "terms are not ours, and are set aside"],
  },
  CONCEPT: {
    typename: "ConceptSuggestion",
    title: "Extracted concepts",
    approval: ["extracted concept is linked to its entity", "extracted concepts are linked to their entities"],
  },
  MEMBER: {
    typename: "MemberSuggestion",
    title: "Set members",
    approval: ["member joins its set", "members join their sets"],
  },
  FILING: {
    typename: "FilingSuggestion",
    title: "Items to file",
    approval: ["item is filed under a concept", "items are filed under a concept"],
  },
};

export const DISMISSAL_EFFECT = "It does not belong in this graph. Approving records that, and adds nothing.";

/** What a suggestion is about, and what it says of that. `named` turns the path to a concept into its name. */
export function claimOf(
  item: ClaimFragment,
  named = (path: NamedFragment[]) => path[path.length - 1].label,
): [subject: string, claim: string] {
  const target = (path: NamedFragment[]): string => (path.length > 0 ? named(path) : "a deleted concept");
  switch (item.__typename) {
    case "ParentSuggestion":
      if (item.atTop) return [item.label, "at the top"];
      return [item.label, `${item.replacesParent ? "move " : ""}under ${item.termPath.at(-1) ?? target(item.path)}`];
    case "SynonymSuggestion":
      return [item.label, `already there as ${target(item.path)}`];
    case "DismissalSuggestion":
      return [item.label, "not ours"];
    case "ConceptSuggestion":
      return [item.entity?.name ?? "An entity that is not stored", `instance of ${item.span.text}`];
    case "MemberSuggestion":
      return [item.name, `one of ${item.concept?.label ?? item.className ?? "a set"}`];
    case "FilingSuggestion":
      return [item.name, `file under ${target(item.path)}`];
  }
}
