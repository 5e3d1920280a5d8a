import type { ReactNode } from "react";
import type { QueuedFragment } from "../api/generated/graphql";
import { Duplicates, Placement } from "../suggest/Placement";
import { ConceptLink, pathText } from "../ui/concepts";
import { percent } from "../ui/format";

const CONTEXT_CHARACTERS = 200;

/** What a suggestion is about, and what it says of that. */
export function claimOf(item: QueuedFragment): [subject: string, claim: string] {
  switch (item.__typename) {
    case "ParentSuggestion":
      return [
        item.label,
        `${item.replacesParent ? "move " : ""}under ${item.path.at(-1)?.label ?? "a deleted concept"}`,
      ];
    case "ConceptSuggestion":
      return [item.entity?.name ?? "An entity that is not stored", `instance of ${item.span.text}`];
    case "MemberSuggestion":
      return [item.name, `one of ${item.concept?.label ?? item.className ?? "a set"}`];
  }
}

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
    const [text, { start, end }] = [item.entity?.description ?? "", item.span];
    return (
      <p>
        {text.slice(Math.max(0, start - CONTEXT_CHARACTERS), start)}
        <mark>{item.span.text}</mark>
        {text.slice(end, end + CONTEXT_CHARACTERS)}
      </p>
    );
  }
  return (
    <>
      {item.definition && <p className="muted">{item.definition}</p>}
      {item.replacesParent && (
        <p>
          It is now under <ConceptLink concept={item.replacesParent} />.
        </p>
      )}
      <Duplicates placement={item} />
      <Placement placement={item} />
      {item.alternatives.length > 0 && (
        <div>
          <h3>Other parents</h3>
          {item.alternatives.map(({ id, path, confidence }) => (
            <small key={id}>
              {percent(confidence)} · {pathText(path)}
            </small>
          ))}
        </div>
      )}
    </>
  );
}
