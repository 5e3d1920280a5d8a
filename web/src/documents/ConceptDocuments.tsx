import { type ReactNode, useState } from "react";
import { Link } from "react-router";
import { ConceptDocumentsDocument, ConceptMentionsDocument } from "../api/generated/graphql";
import { graphPath, useGraphKey } from "../api/routes";
import { useLiveQuery } from "../api/useLiveQuery";
import { Pager } from "../ui/Pager";
import { Pending, QueryFailure } from "../ui/states";
import { DocumentLink } from "./DocumentLink";
import { MentionList } from "./MentionList";

/** The documents that are about a concept, and the places that name it. A graph with no documents shows neither. */
export function ConceptDocuments({ id }: { id: string }): ReactNode {
  const graph = useGraphKey();
  const query = useLiveQuery(ConceptDocumentsDocument, { graph, id });
  const documents = query.data?.node?.__typename === "Concept" ? query.data.node.documents : undefined;
  if (!documents || !query.data?.graph?.documents.totalCount) return <QueryFailure of={query} />;
  return (
    <div className="columns">
      <section className="card stack" aria-label="Documents">
        <div className="row">
          <h2 className="grow">
            Documents <span className="badge">{documents.totalCount.toLocaleString()}</span>
          </h2>
          {documents.totalCount > 0 && <Link to={graphPath(graph, `documents?concept=${id}`)}>See them all</Link>}
        </div>
        {documents.totalCount === 0 && <p className="muted">No document has this concept, or one below it.</p>}
        <ul className="rows" hidden={documents.totalCount === 0}>
          {documents.nodes.map((document) => (
            <li key={document.id}>
              <span className="grow">
                <DocumentLink document={document} />
              </span>
            </li>
          ))}
        </ul>
      </section>
      <ConceptMentions id={id} />
    </div>
  );
}

function ConceptMentions({ id }: { id: string }): ReactNode {
  const [after, setAfter] = useState<string | null>(null);
  const query = useLiveQuery(ConceptMentionsDocument, { id, after });
  const mentions = query.data?.node?.__typename === "Concept" ? query.data.node.mentions : undefined;
  return (
    <section className="card stack" aria-label="Mentions">
      <h2>Mentions {mentions && <span className="badge">{mentions.totalCount.toLocaleString()}</span>}</h2>
      <Pending of={query} />
      {mentions?.totalCount === 0 && <p className="muted">No document names this concept.</p>}
      <MentionList mentions={mentions?.nodes ?? []} />
      {mentions && <Pager after={after} pageInfo={mentions.pageInfo} onTurn={setAfter} />}
    </section>
  );
}
