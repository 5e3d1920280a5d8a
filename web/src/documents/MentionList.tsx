import type { ReactNode } from "react";
import type { TitledDocumentFragment } from "../api/generated/graphql";
import { DocumentLink } from "./DocumentLink";

/** What the fragment `MentionInContext` selects. A relation's evidence and a term's example have the same fields. */
export interface WordsInContext {
  before: string;
  span: { start: number; text: string };
  after: string;
  document?: TitledDocumentFragment | null;
}

/** Some words among their neighbours, with a link to that place in the document. */
export function InContext({ of: { before, span, after, document } }: { of: WordsInContext }): ReactNode {
  return (
    <div className="grow">
      <p dir="auto">
        {before}
        <mark>{span.text}</mark>
        {after}
      </p>
      {document && (
        <small>
          In <DocumentLink document={document} at={span.start} />
        </small>
      )}
    </div>
  );
}

export function MentionList({ mentions }: { mentions: WordsInContext[] }): ReactNode {
  if (mentions.length === 0) return null;
  return (
    <ul className="rows" aria-label="Mentions">
      {mentions.map((mention, index) => (
        <li key={index}>
          <InContext of={mention} />
        </li>
      ))}
    </ul>
  );
}
