import { useQuery } from "@apollo/client/react";
import { type ReactNode, useState } from "react";
import { Link } from "react-router";
import { useAccess } from "../api/access";
import { commit, useAction } from "../api/actions";
import { reasonOf } from "../api/failures";
import { AuditEdgesDocument, QueueDocument, SuggestGroupsDocument } from "../api/generated/graphql";
import { graphPath, useGraphKey, useUrlState } from "../api/routes";
import { ProposedTree } from "../suggest/ProposedTree";
import { ActionButton } from "../ui/ActionButton";
import { counted } from "../ui/format";
import { QueueingJob } from "../ui/jobs";
import { Page } from "../ui/Shell";
import { Empty, Failure, Pending } from "../ui/states";
import { BulkApproval } from "./BulkApproval";
import { Current } from "./Current";
import { Filters, queueView } from "./Filters";
import { KnownConfidence } from "./Rivals";
import { useCursor } from "./useCursor";
import { useDeciding } from "./useDeciding";
import { useDecisions } from "./useDecisions";
import { useKeys } from "./useKeys";
import { lineOf } from "./words";

export function Review(): ReactNode {
  const graph = useGraphKey();
  const { canEdit } = useAccess();
  const [params, change] = useUrlState();
  const view = queueView(params);
  const query = useQuery(QueueDocument, { variables: { graph, ...view }, fetchPolicy: "no-cache" });
  // The rows of another filter may bridge the wait, but must not stand in for an answer that never came.
  const queue = (query.data ?? (query.error ? undefined : query.previousData))?.graph?.reviewQueue;

  const queueing = useAction();
  const [queuedJobId, setQueuedJobId] = useState<string>();
  const treeJobId = params.get("view") === "tree" ? params.get("job") : null;
  const [isBulk, setBulk] = useState(false);

  const decisions = useDecisions((rowId) => cursor.returnTo(rowId));
  const { sending, setback, news, latest, undo } = decisions;
  const { correctionOf, adoption, commandsFor, approve, dialog } = useDeciding(decisions);
  const items = queue?.nodes.filter(({ id }) => !sending.includes(id)) ?? [];
  const cursor = useCursor(items.map(({ id }) => id));
  const item = items.at(cursor.at);

  function moveTo(index: number): void {
    if (index >= 0 && index < items.length) return cursor.moveTo(index);
    if (index < 0 || !queue?.pageInfo.hasNextPage) return;
    change({ after: queue.pageInfo.endCursor ?? null });
    cursor.moveTo(0);
  }
  // Only what is pending can be approved in bulk, so it is offered only beside that list.
  const isPending = view.filter.status === "PENDING";
  useKeys({ u: { act: undo }, b: canEdit && isPending && { act: () => setBulk(true) } });

  const jobButton = (title: string, mutation: typeof AuditEdgesDocument): ReactNode => (
    <ActionButton
      inactive={queueing.busy}
      onClick={() => queueing.run(async () => setQueuedJobId((await commit(mutation, { graph })).job?.id))}
    >
      {title}
    </ActionButton>
  );
  const actions = canEdit && (
    <>
      {jobButton("Audit edges", AuditEdgesDocument)}
      {jobButton("Find missing groups", SuggestGroupsDocument)}
      <ActionButton inactive={!latest} title={latest && `Undo ${latest.words}`} onClick={undo}>
        Undo <kbd>u</kbd>
      </ActionButton>
      {isPending && (
        <button onClick={() => setBulk(true)}>
          Approve in bulk <kbd>b</kbd>
        </button>
      )}
    </>
  );
  return (
    <Page title="Review" lead={queue && counted(queue.totalCount, "suggestion")} actions={actions}>
      <Filters />
      <Failure error={queueing.error} retry={queueing.retry} />
      {setback && (
        <Failure error={setback.error} retry={setback.retry} lead={`There is a problem with ${setback.words}.`}>
          {setback.skip && reasonOf(setback.error) === "refused" && (
            <button onClick={setback.skip}>Let it stand</button>
          )}
        </Failure>
      )}
      {news && (
        <p role="status" className={news.isMixed ? "notice" : "success"}>
          {news.text}
        </p>
      )}
      {queuedJobId && <QueueingJob key={queuedJobId} id={queuedJobId} />}
      {view.filter.jobId && isPending && (
        <label className="check">
          <input
            type="checkbox"
            checked={Boolean(treeJobId)}
            onChange={() => change({ view: treeJobId ? null : "tree" })}
          />
          Show the new terms as a tree
        </label>
      )}
      {treeJobId && <ProposedTree jobId={treeJobId} />}
      {(!queue || query.error) && <Pending of={query} />}
      {view.after && <button onClick={() => change({ after: null })}>Back to the top of the queue</button>}
      {queue?.nodes.length === 0 && (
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
              <li key={row.id} aria-current={index === cursor.at} onClick={() => moveTo(index)}>
                <span className="grow">
                  {correctionOf(row) ?? lineOf(row)[0]}
                  <small>{lineOf(row)[1]}</small>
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
              j: { title: "Next", act: () => moveTo(cursor.at + 1) },
              k: { title: "Previous", act: () => moveTo(cursor.at - 1) },
            }}
            onPick={canEdit ? (id) => approve(item, id) : undefined}
          />
        </div>
      )}
      {dialog}
      {isBulk && (
        <BulkApproval
          filter={view.filter}
          hasCorrections={items.some(correctionOf)}
          track={decisions.track}
          onDone={decisions.setNews}
          onClose={() => setBulk(false)}
        />
      )}
    </Page>
  );
}
