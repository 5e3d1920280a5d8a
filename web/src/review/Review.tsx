import { type ReactNode, useEffect, useState } from "react";
import { Link } from "react-router";
import { useAccess } from "../api/access";
import { commit, useAction } from "../api/actions";
import { AuditEdgesDocument, SuggestGroupsDocument } from "../api/generated/graphql";
import { graphPath, useGraphKey, useUrlState } from "../api/routes";
import { Made } from "../history/Made";
import { useLanguageModel } from "../language-model/useLanguageModel";
import { ProposedTree } from "../suggest/ProposedTree";
import { WaitingTrees } from "../suggest/WaitingTrees";
import { ActionButton } from "../ui/ActionButton";
import { counted } from "../ui/format";
import { QueueingJob } from "../ui/jobs";
import { Page } from "../ui/Page";
import { Empty, Failure, Pending } from "../ui/states";
import { BulkApproval } from "./BulkApproval";
import { Current } from "./Current";
import { DraftDialog } from "./DraftDialog";
import { Filters, queueFilter, queueView } from "./Filters";
import { forgetEarlierDecisions, undoLatest, useLine } from "./line";
import { LineStatus, savingText } from "./LineStatus";
import { PastTheEnd } from "./PastTheEnd";
import { KnownConfidence } from "./Rivals";
import { UndoButton } from "./UndoButton";
import { useKeys } from "./useKeys";
import { useQueue } from "./useQueue";
import { useRowCommands } from "./useRowCommands";
import { isNewTerm, rowWordingOf } from "./words";

export function Review(): ReactNode {
  const graph = useGraphKey();
  const { canEdit } = useAccess();
  const canDraft = useLanguageModel()?.isEnabled;
  const [params, changeUrl] = useUrlState();
  const view = queueView(params);

  const queueing = useAction();
  const [queuedJobId, setQueuedJobId] = useState<string>();
  const treeJobId = params.get("view") === "tree" ? params.get("job") : null;
  const isSample = params.has("sample");
  const [isBulkOpen, setBulkOpen] = useState(false);
  const [isDraftOpen, setDraftOpen] = useState(false);

  const line = useLine();
  useEffect(() => forgetEarlierDecisions(), []);
  const { query, page: queue, revision, items, item, isLoading, cursor, moveTo } = useQueue(line);
  const { correctionOf, adoption, commandsFor, approve, approveAsSame, dialog } = useRowCommands(cursor, revision);
  const latest = line.sent.findLast(({ changeId }) => changeId);
  const undo = (): void => cursor.returnTo(undoLatest());

  // Only what is pending can be approved in bulk, so it is offered only beside that list.
  const isPending = view.filter.status === "PENDING";
  useKeys({ u: { act: undo }, b: canEdit && isPending && { act: () => setBulkOpen(true) } });

  async function startJob(mutation: typeof AuditEdgesDocument): Promise<void> {
    const { job } = await commit(mutation, { graph });
    setQueuedJobId(job?.id);
  }
  const jobButton = (title: string, mutation: typeof AuditEdgesDocument): ReactNode => (
    <ActionButton inactive={queueing.busy} onClick={() => queueing.run(() => startJob(mutation))}>
      {title}
    </ActionButton>
  );
  const actions = canEdit && (
    <>
      {jobButton("Audit edges", AuditEdgesDocument)}
      {jobButton("Find missing groups", SuggestGroupsDocument)}
      {canDraft && <button onClick={() => setDraftOpen(true)}>Draft…</button>}
      <UndoButton line={line} onUndo={undo} />
      {isPending && (
        <button onClick={() => setBulkOpen(true)}>
          Approve in bulk <kbd>b</kbd>
        </button>
      )}
    </>
  );
  const saving = savingText(line);
  const lead = (
    <>
      {queue && counted(queue.totalCount, "suggestion")}
      {queue && saving && " · "}
      <span className={line.unsaved > 0 ? "saving" : undefined}>{saving}</span>
    </>
  );
  return (
    <Page title="Review" lead={lead} actions={actions}>
      <Filters />
      <Failure error={queueing.error} retry={queueing.retry} />
      <LineStatus line={line} />
      {isSample && isPending && queue && (
        <p className="notice">
          {queue.totalCount > 0
            ? "This is the sample of a spot check. Decide every one: any that you skip counts as wrong."
            : "The sample is decided. “Approve in bulk” now says how precise the rest is."}
        </p>
      )}
      {queuedJobId && <QueueingJob key={queuedJobId} id={queuedJobId} />}
      {view.filter.jobId && isPending && (treeJobId ?? items.some(isNewTerm)) && (
        <label className="check">
          <input
            type="checkbox"
            checked={Boolean(treeJobId)}
            onChange={() => changeUrl({ view: treeJobId ? null : "tree" })}
          />
          Show the new terms as a tree
        </label>
      )}
      {treeJobId && <ProposedTree jobId={treeJobId} />}
      {(!queue || query.error) && <Pending of={query} />}
      {view.after && <button onClick={() => changeUrl({ after: null })}>Back to the top of the queue</button>}
      {queue?.nodes.length === 0 && !(isSample && isPending) && (
        <Empty title="Nothing to review here">
          {canEdit && isPending && (
            <>
              <Link to={graphPath(graph, "place")}>Place a list of terms</Link>,{" "}
              <Link to={graphPath(graph, "entities")}>file the entities</Link>,{" "}
              <Link to={graphPath(graph, "documents")}>read the documents</Link>, or audit the edges, to fill the queue.
            </>
          )}
        </Empty>
      )}
      {(items.length > 0 || queue?.pageInfo.hasNextPage) && !treeJobId && (
        <div className="review">
          <ol className="card rows queue" aria-label="Queue" tabIndex={0}>
            {items.map((row, index) => (
              <li key={row.id} aria-current={row === item} onClick={() => moveTo(index)}>
                <span className="grow">
                  {correctionOf(row) ?? rowWordingOf(row).subject}
                  <small>{rowWordingOf(row).claim}</small>
                </span>
                <KnownConfidence value={row.confidence} />
              </li>
            ))}
            {queue?.pageInfo.hasNextPage && (
              <li>
                <button onClick={() => moveTo(items.length)}>Next page</button>
              </li>
            )}
          </ol>
          {item ? (
            <Current
              item={item}
              label={correctionOf(item)}
              adoption={adoption}
              commands={{
                ...(canEdit && commandsFor(item)),
                j: { title: "Next", act: () => moveTo(cursor.index + 1) },
                k: { title: "Previous", act: () => moveTo(cursor.index - 1) },
              }}
              onPick={canEdit ? (id) => approve(item, id) : undefined}
              onSameAs={canEdit && isNewTerm(item) ? (id) => approveAsSame(item, id) : undefined}
            />
          ) : (
            <PastTheEnd isLoading={isLoading} onBack={() => moveTo(cursor.index - 1)} />
          )}
        </div>
      )}
      {/* These come and go, so they stand below the buttons, which they would otherwise shift. */}
      {latest?.changeId && line.unsaved === 0 && (
        <p className="row">
          <Made key={latest.changeId} changeId={latest.changeId} />
        </p>
      )}
      {!view.filter.jobId && <WaitingTrees />}
      {dialog}
      {isDraftOpen && <DraftDialog onStarted={setQueuedJobId} onClose={() => setDraftOpen(false)} />}
      {isBulkOpen && (
        <BulkApproval
          filter={queueFilter(params)}
          queueParams={params}
          hasCorrections={items.some(correctionOf)}
          onClose={() => setBulkOpen(false)}
        />
      )}
    </Page>
  );
}
