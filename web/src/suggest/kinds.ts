// The console's words for each kind of suggestion.
import type { ClaimFragment, NamedFragment, NameType, SuggestionKind } from "../api/generated/graphql";
import { kindName } from "../browse/text-names";
import { mappingClaim } from "../crosswalks/relations";
import { nameOf } from "../ui/concepts";
import { shortened } from "../ui/format";

const SHOWN_TEXT_LENGTH = 60;

interface KindWords {
  typename: ClaimFragment["__typename"];
  /** As a choice of the queue's filter. */
  title: string;
  /** What approving does, after a count of one and of several. */
  approval: [one: string, several: string];
}

/** The three answers that a term can get. */
export const ANSWER_TITLES = {
  ParentSuggestion: "New",
  SynonymSuggestion: "Already there",
  DismissalSuggestion: "Not ours",
};

export const SUGGESTION_KINDS: Record<SuggestionKind, KindWords> = {
  PARENT: {
    typename: "ParentSuggestion",
    title: "New terms and moves",
    approval: ["concept goes under a parent", "concepts go under a parent"],
  },
  SYNONYM: {
    typename: "SynonymSuggestion",
    title: ANSWER_TITLES.SynonymSuggestion,
    approval: ["term is already there, and becomes a synonym", "terms are already there, and become synonyms"],
  },
  DISMISSAL: {
    typename: "DismissalSuggestion",
    title: ANSWER_TITLES.DismissalSuggestion,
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
  TEXT: {
    typename: "TextSuggestion",
    title: "Drafted texts",
    approval: ["drafted text is added to its concept", "drafted texts are added to their concepts"],
  },
  MAPPING: {
    typename: "MappingSuggestion",
    title: "Mappings",
    approval: ["mapping is added to its concept", "mappings are added to their concepts"],
  },
  TAG: {
    typename: "TagSuggestion",
    title: "Tags of documents",
    approval: ["tag is added to its document", "tags are added to their documents"],
  },
  ENTITY: {
    typename: "EntitySuggestion",
    title: "New entities",
    approval: ["name becomes an entity", "names become entities"],
  },
  RELATION: {
    typename: "RelationSuggestion",
    title: "Relations of entities",
    approval: ["relation is added between two entities", "relations are added between entities"],
  },
};

const NEW_ENTITIES: Record<NameType, string> = {
  PERSON: "a new person",
  PLACE: "a new place",
  ORGANIZATION: "a new organisation",
  OTHER: "a new entity",
};

export const DISMISSAL_EFFECT = "It does not belong in this graph. Approving records that, and adds nothing.";

/** A suggestion in a line, such as "kiwi" and "under Fruit". */
export interface Wording {
  /** What it is about. */
  subject: string;
  /** What it says of that. */
  claim: string;
}

function lastName(path: NamedFragment[]): string {
  return nameOf(path[path.length - 1]);
}

/** `nameOfPath` turns the path to a concept into its name. */
export function wordingOf(item: ClaimFragment, nameOfPath = lastName): Wording {
  const target = (path: NamedFragment[]): string => (path.length > 0 ? nameOfPath(path) : "a deleted concept");
  switch (item.__typename) {
    case "ParentSuggestion": {
      if (item.atTop) return { subject: item.label, claim: "at the top" };
      const parent = item.termPath.at(-1) ?? target(item.path);
      return { subject: item.label, claim: item.replacesParent ? `move under ${parent}` : `under ${parent}` };
    }
    case "SynonymSuggestion":
      return { subject: item.label, claim: `already there as ${target(item.path)}` };
    case "DismissalSuggestion":
      return { subject: item.label, claim: "not ours" };
    case "ConceptSuggestion":
      return { subject: item.entity?.name ?? "An entity that is not stored", claim: `instance of ${item.span.text}` };
    case "MemberSuggestion":
      return {
        subject: item.name,
        claim: `one of ${item.concept ? nameOf(item.concept) : (item.className ?? "a set")}`,
      };
    case "FilingSuggestion":
      return { subject: item.name, claim: `file under ${target(item.path)}` };
    case "TagSuggestion":
      return { subject: item.name, claim: `about ${target(item.path)}` };
    case "EntitySuggestion":
      return { subject: item.name, claim: NEW_ENTITIES[item.nameType] };
    case "RelationSuggestion":
      return {
        subject: item.subject?.name ?? "A deleted entity",
        claim: `${item.name} ${item.object?.name ?? "a deleted entity"}`,
      };
    case "MappingSuggestion": {
      const { relation, targetPath } = item;
      return { subject: target(item.path), claim: mappingClaim(relation, target(targetPath)) };
    }
    case "TextSuggestion": {
      const claim = `${kindName(item.kind).toLowerCase()} (${item.language}): ${shortened(item.value, SHOWN_TEXT_LENGTH)}`;
      return { subject: target(item.path), claim };
    }
  }
}
