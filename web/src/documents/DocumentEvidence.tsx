// What the review queue shows of the suggestions that come from documents.
import type { ReactNode } from "react";
import type { QueuedFragment, UsageOfTermFragment } from "../api/generated/graphql";
import { EntityLink } from "../entities/EntityLink";
import { counted } from "../ui/format";
import { MentionList } from "./MentionList";

function often({ count, documentCount }: { count: number; documentCount: number }): string {
  return `${counted(count, "time")} in ${counted(documentCount, "document")}`;
}

export function TermUsage({ usage }: { usage: UsageOfTermFragment }): ReactNode {
  return (
    <div>
      <h3>Used {often(usage)}</h3>
      <MentionList mentions={[usage.example]} />
    </div>
  );
}

export function NameEvidence({ item }: { item: QueuedFragment & { __typename: "EntitySuggestion" } }): ReactNode {
  return (
    <div>
      <h3>Named {often(item)}</h3>
      {item.aliases.length > 0 && <p>Also as {item.aliases.map((alias) => `“${alias}”`).join(", ")}.</p>}
      <MentionList mentions={item.examples} />
    </div>
  );
}

export function RelationEvidence({ item }: { item: QueuedFragment & { __typename: "RelationSuggestion" } }): ReactNode {
  const { subject, name, object, evidence } = item;
  return (
    <div>
      {subject && object && (
        <p>
          <EntityLink entity={subject} /> {name} <EntityLink entity={object} />
        </p>
      )}
      {evidence ? (
        <MentionList mentions={[evidence]} />
      ) : (
        <p className="muted">Its sentence is no longer in the documents.</p>
      )}
    </div>
  );
}
