import { skipToken, useQuery } from "@apollo/client/react";
import { type ReactNode, useEffect, useState } from "react";
import { Link, useLocation, useParams } from "react-router";
import { useAccess } from "../api/access";
import { ConceptPageDocument, GraphSummaryDocument } from "../api/generated/graphql";
import { graphPath, useGraphKey } from "../api/routes";
import { rescueFocus } from "../ui/focus";
import { Page } from "../ui/Page";
import { Empty, Pending } from "../ui/states";
import { OfferedUndo, useOwnUndoOffers } from "../ui/UndoNotice";
import { ConceptPage } from "./ConceptPage";
import { type EditRequest, OpenEdit, StartEdit } from "./edits/ConceptEdits";
import { useLinkedEditor } from "./edits/useLinkedEditor";
import { Finder } from "./Finder";

export function Browse(): ReactNode {
  const graph = useGraphKey();
  const summary = useQuery(GraphSummaryDocument, { variables: { graph } }).data?.graph;
  useOwnUndoOffers();
  // Kept up here, so that a dialog and its text outlive the page that opened it.
  const [request, setRequest] = useState<EditRequest>();
  const addRoot = useAccess().canEdit ? () => setRequest({ name: "Add a root" }) : undefined;
  // A slow save may end after its dialog was cancelled, and must not close the next one.
  const close = (): void => setRequest((open) => (open === request ? undefined : open));
  return (
    <StartEdit value={setRequest}>
      {summary?.conceptCount === 0 ? <NoConcepts addRoot={addRoot} /> : <Concepts addRoot={addRoot} />}
      {request && <OpenEdit request={request} onClose={close} />}
    </StartEdit>
  );
}

function NoConcepts({ addRoot }: { addRoot?: () => void }): ReactNode {
  const graph = useGraphKey();
  return (
    <Page title="Browse">
      <Empty title="This graph has no concepts yet">
        {addRoot && (
          <>
            <Link className="button primary" to={graphPath(graph, "files")}>
              Import a taxonomy
            </Link>{" "}
            <button onClick={addRoot}>Add a concept</button>
          </>
        )}
      </Empty>
      <OfferedUndo />
    </Page>
  );
}

function Concepts({ addRoot }: { addRoot?: () => void }): ReactNode {
  const graph = useGraphKey();
  const { conceptId: id } = useParams();
  const query = useQuery(ConceptPageDocument, id ? { variables: { id }, fetchPolicy: "cache-and-network" } : skipToken);
  const found = id && query.data?.node?.__typename === "Concept" ? query.data.node : undefined;
  const concept = found?.graph.key === graph ? found : undefined;
  const isAwaitingAnswer = Boolean(id) && query.loading && !query.data;
  const isMissing = !found && !query.error && !isAwaitingAnswer;
  // What the cache has may be old, and would show as someone else's change.
  useLinkedEditor(query.loading ? undefined : concept);

  const visit = useLocation().key;
  useEffect(() => {
    // The router calls the first visit "default". A page that has just been loaded keeps the browser's own focus.
    if (visit !== "default") rescueFocus();
  }, [visit, concept?.id, concept?.version]);

  return (
    <main className="browse">
      <title>{`${concept?.label ?? "Browse"} · Taxograft`}</title>
      <Finder openConcept={concept} isReading={query.loading} addRoot={addRoot} />
      <div className="page">
        <Pending of={query} />
        {concept && <ConceptPage key={concept.id} concept={concept} />}
        {found && !concept && (
          <NoConcept title="This concept is in another graph">
            <Link to={graphPath(found.graph.key, `browse/${found.id}`)}>Open it in “{found.graph.key}”</Link>
          </NoConcept>
        )}
        {isMissing && !id && <NoConcept title="Choose a concept">Open the tree, or search it.</NoConcept>}
        {isMissing && id && (
          <NoConcept title="This concept no longer exists">
            If it was deleted, <Link to={graphPath(graph, "history")}>History</Link> says when and by whom.
          </NoConcept>
        )}
        <OfferedUndo />
      </div>
    </main>
  );
}

/** Like `Empty`, but with the heading that the page would otherwise lack. */
function NoConcept({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <div className="empty">
      <h1>{title}</h1>
      <p className="muted">{children}</p>
    </div>
  );
}
