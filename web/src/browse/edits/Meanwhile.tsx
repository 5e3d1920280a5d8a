// What other people have done to a concept since a dialog opened on it.
import { useQuery } from "@apollo/client/react";
import type { ReactNode } from "react";
import { LatestChangesDocument } from "../../api/generated/graphql";
import { MeanwhileNotice, TextIsKept } from "../../editing/MeanwhileNotice";
import { dateAndTime } from "../../ui/format";
import { QueryFailure } from "../../ui/states";
import type { Edit } from "./useEdit";

/** Says who made which changes. `children` offers what can be done about them. */
export function Meanwhile({ edit, title, children }: { edit: Edit; title: string; children: ReactNode }): ReactNode {
  const { opened, concept } = edit;
  const query = useQuery(LatestChangesDocument, { variables: { id: opened.id }, fetchPolicy: "no-cache" });
  const node = query.data?.node;
  const latest = node?.__typename === "Concept" ? node.changes.nodes : [];
  // The revision may have been read a moment after the concept, so the newest change is shown in any case.
  const changes = latest.filter(({ revision }, index) => index === 0 || revision > opened.graph.revision);

  return (
    <MeanwhileNotice title={title} news={concept.version}>
      <QueryFailure of={query} />
      <ul>
        {changes.map(({ id, actor, summary, createdAt }) => (
          <li key={id}>
            <strong>{actor ?? "Someone"}</strong>, {dateAndTime(createdAt)}: {summary}
          </li>
        ))}
      </ul>
      {children}
    </MeanwhileNotice>
  );
}

/** Says that the concept has been taken out of use, if it has. */
export function Fate({ edit }: { edit: Edit }): ReactNode {
  const { fate, concept } = edit;
  if (!fate) return null;
  const successor =
    fate === "deprecated" && concept.replacedBy ? `, and replaced by “${concept.replacedBy.label}”` : "";
  return (
    <Meanwhile key={fate} edit={edit} title={`“${concept.label}” has been ${fate}${successor}`}>
      <TextIsKept />
    </Meanwhile>
  );
}
