import { type ReactNode, useState } from "react";
import { Link, useNavigate } from "react-router";
import { useAccess } from "../api/access";
import { DocumentsDocument, type ListedDocumentFragment } from "../api/generated/graphql";
import { graphPath, useGraphKey, useUrlState } from "../api/routes";
import { useLiveQuery } from "../api/useLiveQuery";
import { ConceptPicker, picked } from "../ui/ConceptPicker";
import { ConceptLink, nameOf } from "../ui/concepts";
import { counted } from "../ui/format";
import { FormDialog } from "../ui/FormDialog";
import { Page } from "../ui/Page";
import { Pager } from "../ui/Pager";
import { SearchForm } from "../ui/SearchForm";
import { Empty, Pending } from "../ui/states";
import { UndoNotice } from "../ui/UndoNotice";
import { DocumentDialog } from "./DocumentDialog";
import { DocumentJobs } from "./DocumentJobs";
import { DocumentLink } from "./DocumentLink";

export function Documents(): ReactNode {
  const graph = useGraphKey();
  const navigate = useNavigate();
  const { canEdit } = useAccess();
  const [params, changeUrl] = useUrlState();
  const [dialog, setDialog] = useState<"add" | "concept">();
  const conceptId = params.get("concept");
  const view = { search: params.get("search"), untagged: params.has("untagged"), after: params.get("after") };
  const query = useLiveQuery(DocumentsDocument, { graph, ...view, conceptId: conceptId ?? "", byConcept: !!conceptId });
  const read = query.data?.graph;
  const concept = query.data?.node?.__typename === "Concept" ? query.data.node : undefined;
  const page = concept?.documents ?? read?.documents;
  const filter = (changes: Record<string, string | null>): void => changeUrl({ ...changes, after: null });

  const actions = canEdit && (
    <div className="row">
      <Link className="button" to={graphPath(graph, "files?kind=documents")}>
        Import
      </Link>
      <button className="primary" onClick={() => setDialog("add")}>
        Add a document
      </button>
    </div>
  );
  return (
    <Page title="Documents" lead="The texts that the graph describes, and learns from." actions={actions}>
      {canEdit && Boolean(read?.all.totalCount) && <DocumentJobs />}
      <SearchForm
        label="Search the documents"
        placeholder="Words of a title or a text"
        search={view.search}
        onSearch={(search) => filter({ search, concept: null })}
      >
        {conceptId ? (
          <button type="button" onClick={() => filter({ concept: null })}>
            Show all concepts
          </button>
        ) : (
          <button type="button" onClick={() => setDialog("concept")}>
            Keep to a concept…
          </button>
        )}
        <label className="check">
          <input
            type="checkbox"
            checked={view.untagged}
            onChange={({ target }) => filter({ untagged: target.checked ? "true" : null, concept: null })}
          />
          Untagged only
        </label>
      </SearchForm>
      {(!read || query.error) && <Pending of={query} />}
      {read && !page && <Empty title="That concept has been deleted" />}
      {read?.all.totalCount === 0 ? (
        <Empty title="There are no documents yet">{canEdit && "Import some, or add one."}</Empty>
      ) : (
        page && (
          <>
            <p role="status" className="muted">
              {page.totalCount === 0 ? "No document matches" : counted(page.totalCount, "document")}
              {concept && ` under “${nameOf(concept)}”, at any depth`}
            </p>
            <ul className="card rows entities" aria-label="Documents" hidden={page.nodes.length === 0}>
              {page.nodes.map((document) => (
                <DocumentRow key={document.id} document={document} />
              ))}
            </ul>
            <Pager after={view.after} pageInfo={page.pageInfo} onTurn={(after) => changeUrl({ after })} />
          </>
        )
      )}
      <UndoNotice />
      {dialog === "add" && read && (
        <DocumentDialog
          revision={read.revision}
          onAdded={(id) => void navigate(id)}
          onClose={() => setDialog(undefined)}
        />
      )}
      {dialog === "concept" && (
        <FormDialog
          title="Keep to a concept"
          verb="Filter"
          submit={(field) =>
            Promise.resolve(field("top")).then((id) => filter({ concept: picked(id), untagged: null, search: null }))
          }
          onClose={() => setDialog(undefined)}
        >
          <ConceptPicker name="top" label="Concept, with all below it" />
        </FormDialog>
      )}
    </Page>
  );
}

function DocumentRow({ document }: { document: ListedDocumentFragment }): ReactNode {
  const { concepts } = document;
  const unlisted = concepts.totalCount - concepts.nodes.length;
  return (
    <li>
      <b className="grow">
        <DocumentLink document={document} />
      </b>
      <ul className="chips">
        {concepts.nodes.map((concept) => (
          <li key={concept.id}>
            <ConceptLink concept={concept} />
          </li>
        ))}
        {unlisted > 0 && <li>and {unlisted.toLocaleString()} more</li>}
        {concepts.totalCount === 0 && <li className="unfiled">Untagged</li>}
      </ul>
    </li>
  );
}
