import { useQuery } from "@apollo/client/react";
import type { ReactNode } from "react";
import { DocumentTextDocument, type QueuedFragment } from "../api/generated/graphql";
import { Breadcrumbs } from "../ui/concepts";
import { Pending } from "../ui/states";
import { DocumentLink } from "./DocumentLink";
import { MentionList } from "./MentionList";
import { inContext } from "./parts";

const OPENING_LENGTH = 400;
const CONTEXT_LENGTH = 100;
const SHOWN_SPANS = 3;

type QueuedTag = QueuedFragment & { __typename: "TagSuggestion" };

/** How a document begins, and where it names the suggested concept. */
export function TagEvidence({ item: { document, path, spans } }: { item: QueuedTag }): ReactNode {
  if (!document) return <p className="muted">The document has been deleted.</p>;
  return (
    <>
      <div className="placement">
        <small>The concept</small>
        <Breadcrumbs path={path} />
      </div>
      <Passages key={document.id} document={document} spans={spans} />
    </>
  );
}

/** The text is read only for the current row, since a page of the queue could hold fifty long ones. */
function Passages({
  document,
  spans,
}: Pick<QueuedTag, "spans"> & { document: NonNullable<QueuedTag["document"]> }): ReactNode {
  const query = useQuery(DocumentTextDocument, { variables: { id: document.id }, fetchPolicy: "no-cache" });
  if (query.data?.node?.__typename !== "Document") return <Pending of={query} />;
  const { text } = query.data.node;
  // The text may have been edited since.
  const named = spans.filter((span) => text.slice(span.start, span.end) === span.text).slice(0, SHOWN_SPANS);
  return (
    <>
      <div>
        <small>The document</small>
        <h3>
          <DocumentLink document={document} />
        </h3>
        <p className="muted" dir="auto">
          {text.slice(0, OPENING_LENGTH)}
          {text.length > OPENING_LENGTH && "…"}
        </p>
      </div>
      <div>
        <h3>{named.length > 0 ? "Where it names the concept" : "It does not name the concept"}</h3>
        <MentionList mentions={named.map((span) => ({ ...inContext(text, span, CONTEXT_LENGTH), document }))} />
      </div>
    </>
  );
}
