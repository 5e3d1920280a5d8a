import { useQuery } from "@apollo/client/react";
import { type ReactNode, useState } from "react";
import { Link } from "react-router";
import { useAccess } from "../api/access";
import { commit, useAction } from "../api/actions";
import { reasonOf } from "../api/failures";
import { AuditEdgesDocument, QueueDocument, SuggestGroupsDocument } from "../api/generated/graphql";
import { graphPath, useGraphKey, useUrlState } from "../api/routes";
import { useLanguageModel } from "../language-model/useLanguageModel";
import { ProposedTree } from "../suggest/ProposedTree";
import { ActionButton } from "../ui/ActionButton";
import { counted } from "../ui/format";
import { QueueingJob } from "../ui/jobs";
import { Page } from "../ui/Page";
import { Empty, Failure, Pending } from "../ui/states";
import { BulkApproval } from "./BulkApproval";
import { Current } from "./Current";
import { DraftDialog } from "./DraftDialog";
import { Filters, queueFilter, queueView } from "./Filters";
import { KnownConfidence } from "./Rivals";
import { useCursor } from "./useCursor";
import { useDecisions } from "./useDecisions";
import { useKeys } from "./useKeys";
import { useRowCommands } from "./useRowCommands";
import { isNewTerm, rowWordingOf } from "./words";

export function Review(): ReactNode {
  const graph = useGraphKey();
  const { canEdit } = useAccess();
  const canDraft = useLanguageModel()?.isEnabled;
  const [params, changeUrl] = useUrlState();
  const view = queueView(params);
  const query = useQuery(QueueDocument, { variables: { graph, ...view }, fetchPolicy: "no-cache" });
  // The last filter's rows stay while the next are read, but not if that read fails.
  const queue = (query.data ?? (query.error ? undefined : query.previousData))?.graph?.reviewQueue;

  const queueing = useAction();
  const [queuedJobId, setQueuedJobId] = useState<string>();
  const treeJobId = params.get("view") === "tree" ? params.get("job") : null;
  const isSample = params.has("sample");
  const [isBulkOpen, setBulkOpen] = useState(false);
  const [isDraftOpen, setDraftOpen] = useState(false);

  const decisions = useDecisions((rowId) => cursor.returnTo(rowId));
  const { sendingIds, failed, report, latest, undo } = decisions;
  const { correctionOf, adoption, commandsFor, approve, approveAsSame, dialog } = useRowCommands(decisions);
  const items = queue?.nodes.filter(({ id }) => !sendingIds.includes(id)) ?? [];
  const cursor = useCursor(items.map(({ id }) => id));
  const item = items.at(cursor.index);

  /** Moving past the last row turns the page. */
  function moveTo(index: number): void {
    if (index >= 0 && index < items.length) return cursor.moveTo(index);
    if (index < 0 || !queue?.pageInfo.hasNextPage) return;
    changeUrl({ after: queue.pageInfo.endCursor ?? null });
    cursor.moveTo(0);
  }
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
      <ActionButton inactive={!latest} title={latest && `Undo ${latest.words}`} onClick={undo}>
        Undo <kbd>u</kbd>
      </ActionButton>
      {isPending && (
        <button onClick={() => setBulkOpen(true)}>
          Approve in bulk <kbd>b</kbd>
        </button>
      )}
    </>
  );
  return (
    <Page title="Review" lead={queue && counted(queue.totalCount, "suggestion")} actions={actions}>
      <Filters />
      <Failure error={queueing.error} retry={queueing.retry} />
      {failed && (
        <Failure error={failed.error} retry={failed.retry} lead={`There is a problem with ${failed.words}.`}>
          {failed.skip && reasonOf(failed.error) === "refused" && <button onClick={failed.skip}>Let it stand</button>}
        </Failure>
      )}
      {report && (
        <p role="status" className={report.isMixed ? "notice" : "success"}>
          {report.text}
        </p>
      )}
      {isSample && isPending && queue && (
        <p className="notice">
          {queue.totalCount > 0
            ? "This is the sample of a spot check. Decide every one: any that you skip counts as wrong."
            : "The sample is decided. “Approve in bulk” now says how precise the rest is."}
        </p>
      )}
      {queuedJobId && <QueueingJob key={queuedJobId} id={queuedJobId} />}
      {view.filter.jobId && isPending && (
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
              <Link to={graphPath(graph, "entities")}>file the entities</Link>, or audit the edges, to fill the queue.
            </>
          )}
        </Empty>
      )}
      {item && !treeJobId && (
        <div className="review">
          <ol className="card rows queue" aria-label="Queue" tabIndex={0}>
            {items.map((row, index) => (
              <li key={row.id} aria-current={index === cursor.index} onClick={() => moveTo(index)}>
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
        </div>
      )}
      {dialog}
      {isDraftOpen && <DraftDialog onStarted={setQueuedJobId} onClose={() => setDraftOpen(false)} />}
      {isBulkOpen && (
        <BulkApproval
          filter={queueFilter(params)}
          hasCorrections={items.some(correctionOf)}
          track={decisions.track}
          onDone={decisions.setReport}
          onClose={() => setBulkOpen(false)}
        />
      )}
    </Page>
  );
}
