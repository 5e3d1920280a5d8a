import type { ReactNode } from "react";
import type { QueuedFragment } from "../api/generated/graphql";
import { Duplicates, TermAnswer } from "../suggest/TermAnswer";
import { ConceptLink } from "../ui/concepts";

const CONTEXT_CHARACTERS = 200;

export function Evidence({ item }: { item: QueuedFragment }): ReactNode {
  if (item.__typename === "MemberSuggestion") {
    return item.mentions.nodes.map(({ before, span, after }, index) => (
      <p key={index}>
        {before}
        <mark>{span.text}</mark>
        {after}
      </p>
    ));
  }
  if (item.__typename === "ConceptSuggestion") {
    const [text, { start, end }] = [(item.entity ?? item.review?.entity)?.description ?? "", item.span];
    // The description may have been edited since.
    if (text.slice(start, end) !== item.span.text) return <p>It was found as “{item.span.text}”.</p>;
    return (
      <p>
        {text.slice(Math.max(0, start - CONTEXT_CHARACTERS), start)}
        <mark>{item.span.text}</mark>
        {text.slice(end, end + CONTEXT_CHARACTERS)}
      </p>
    );
  }
  // All that follows is about the graph as it is before an approval.
  if (item.review?.status !== "PENDING") return item.definition && <p className="muted">{item.definition}</p>;
  const placement = item.__typename === "ParentSuggestion" ? item : undefined;
  return (
    <>
      {item.definition && <p className="muted">{item.definition}</p>}
      {placement?.replacesParent && (
        <p>
          It is now under <ConceptLink concept={placement.replacesParent} />.
        </p>
      )}
      <Duplicates concepts={placement?.likelyDuplicates ?? []} />
      <TermAnswer answer={item} />
      {item.spellings.length > 0 && (
        <p>
          The list also spells it {item.spellings.map((spelling) => `“${spelling}”`).join(", ")}.
          {item.__typename !== "DismissalSuggestion" && " Approving keeps each spelling as a synonym."}
        </p>
      )}
    </>
  );
}
