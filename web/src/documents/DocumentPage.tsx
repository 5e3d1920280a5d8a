import { Fragment, type ReactNode, useState } from "react";
import { Link, useParams } from "react-router";
import { useAccess } from "../api/access";
import { useAction } from "../api/actions";
import {
  DeleteDocumentDocument,
  DocumentNowDocument,
  RelatedDocumentsDocument,
  type WholeDocumentFragment,
} from "../api/generated/graphql";
import { graphPath, useGraphKey } from "../api/routes";
import { useLiveQuery } from "../api/useLiveQuery";
import { Value } from "../properties/ConceptAttributes";
import { ActionButton } from "../ui/ActionButton";
import { ignoringDoubleClick } from "../ui/clicks";
import { Page } from "../ui/Page";
import { Failure, Pending } from "../ui/states";
import { commitUndoable, UndoNotice } from "../ui/UndoNotice";
import { DocumentDialog } from "./DocumentDialog";
import { DocumentLink, titleOf } from "./DocumentLink";
import { DocumentTags } from "./DocumentTags";
import { DocumentText } from "./DocumentText";

export function DocumentPage(): ReactNode {
  const { documentId = "" } = useParams();
  return <OpenDocument key={documentId} id={documentId} />;
}

function OpenDocument({ id }: { id: string }): ReactNode {
  const graph = useGraphKey();
  const { canEdit } = useAccess();
  const query = useLiveQuery(DocumentNowDocument, { graph, id });
  const { run, busy, error } = useAction();
  /** The dialog stays if somebody deletes the document. */
  const [edited, setEdited] = useState<WholeDocumentFragment>();
  const latest = query.data?.graph;
  const document = latest?.document;
  const revision = latest?.revision ?? 0;

  const remove = (): Promise<unknown> => commitUndoable(DeleteDocumentDocument, { input: { graph, ids: [id] } });
  const actions = canEdit && document && (
    <div className="row">
      <button onClick={() => setEdited(document)}>Edit</button>
      <ActionButton className="danger" inactive={busy} onClick={ignoringDoubleClick(() => run(remove))}>
        Delete
      </ActionButton>
    </div>
  );
  const title = document ? titleOf(document) : latest ? "There is no such document" : "Document";
  return (
    <Page title={title} lead={<Link to={graphPath(graph, "documents")}>All documents</Link>} actions={actions}>
      <Failure error={error} />
      <Pending of={query} />
      {document && (
        <div className="document">
          <DocumentText documentId={id} text={document.text} revision={revision} />
          <div className="stack">
            <DocumentTags document={document} />
            <Attributes document={document} />
            <Related id={id} />
          </div>
        </div>
      )}
      <UndoNotice />
      {edited && (
        <DocumentDialog document={edited} latest={latest} revision={revision} onClose={() => setEdited(undefined)} />
      )}
    </Page>
  );
}

function Attributes({ document: { key, attributes } }: { document: WholeDocumentFragment }): ReactNode {
  return (
    <section className="card stack" aria-label="Attributes">
      <h2>Attributes</h2>
      <dl className="texts properties">
        <dt>Key</dt>
        <dd>
          <code>{key}</code>
        </dd>
        {attributes.map((attribute) => (
          <Fragment key={attribute.name}>
            <dt>{attribute.name}</dt>
            <dd>
              <Value {...attribute} />
            </dd>
          </Fragment>
        ))}
      </dl>
    </section>
  );
}

function Related({ id }: { id: string }): ReactNode {
  const query = useLiveQuery(RelatedDocumentsDocument, { id });
  const related = query.data?.node?.__typename === "Document" ? query.data.node.related.nodes : undefined;
  return (
    <section className="card stack" aria-label="Related documents">
      <h2>Related documents</h2>
      <Pending of={query} />
      {related?.length === 0 && <p className="muted">No other document shares a concept with it.</p>}
      <ul className="rows" hidden={!related?.length}>
        {related?.map((document) => (
          <li key={document.id}>
            <span className="grow">
              <DocumentLink document={document} />
            </span>
          </li>
        ))}
      </ul>
    </section>
  );
}
