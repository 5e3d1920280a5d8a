import type { ReactNode } from "react";
import type { NamedFragment, QueuedFragment } from "../api/generated/graphql";
import { EntityLink } from "../entities/EntityLink";
import { ConceptLink } from "../ui/concepts";
import { dateAndTime } from "../ui/format";

/** Who decided on a suggestion, and what came of it. */
export function Verdict({ item }: { item: QueuedFragment }): ReactNode {
  if (!item.review) return null;
  const { status, decidedBy, decidedAt, reason } = item.review;
  return (
    <>
      <p className="notice">
        This was {status.toLowerCase()}
        {decidedBy && ` by ${decidedBy}`}
        {decidedAt && ` on ${dateAndTime(decidedAt)}`}. {status === "SUPERSEDED" && "Another answer was approved. "}
        {reason}
      </p>
      {status === "APPROVED" && <p>{outcomeOf(item, item.review)}</p>}
    </>
  );
}

function linkTo(concept?: NamedFragment | null): ReactNode {
  return concept ? <ConceptLink concept={concept} /> : "a concept that has been deleted since";
}

function outcomeOf(
  item: QueuedFragment,
  { concept, entity, synonym, text }: NonNullable<QueuedFragment["review"]>,
): ReactNode {
  switch (item.__typename) {
    case "ParentSuggestion":
      if (item.atTop) return <>It put {linkTo(concept)} at the top.</>;
      if (item.termPath.length > 0)
        return (
          <>
            It made {linkTo(concept)}, which goes under “{item.termPath.at(-1)}” once that is approved.
          </>
        );
      return item.replacesParent ? (
        <>
          It moved {linkTo(concept)} from {linkTo(item.replacesParent)} to {linkTo(item.path.at(-1))}.
        </>
      ) : (
        <>
          It put {linkTo(concept)} under {linkTo(item.path.at(-1))}.
        </>
      );
    case "SynonymSuggestion":
      return (
        <>
          It made “{synonym ?? item.label}” a name of {linkTo(concept)}.
        </>
      );
    case "TextSuggestion":
      return (
        <>
          It added “{text}” to {linkTo(concept)}.
        </>
      );
    case "MappingSuggestion":
      return <>It mapped {linkTo(concept)}.</>;
    case "TagSuggestion":
      return <>It tagged the document with {linkTo(concept)}.</>;
    case "EntitySuggestion":
      return <>It made {entity ? <EntityLink entity={entity} /> : "an entity that has been deleted since"}.</>;
    case "RelationSuggestion":
      return "It related the two entities, with this sentence as the evidence.";
    case "DismissalSuggestion":
      return "The term was set aside, and nothing was added to the graph.";
    case "ConceptSuggestion":
    case "MemberSuggestion":
    case "FilingSuggestion":
      return (
        <>
          It made {entity?.name ?? "an entity that has been deleted since"} an instance of {linkTo(concept)}.
        </>
      );
  }
}
