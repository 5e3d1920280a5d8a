import { useQuery } from "@apollo/client/react";
import { type ReactNode, useEffect, useState } from "react";
import { Link } from "react-router";
import { commit, useAction } from "../api/actions";
import {
  ApproveDocument,
  AuditEdgesDocument,
  QueueDocument,
  RejectDocument,
  ReopenDocument,
} from "../api/generated/graphql";
import { graphPath, useGraphKey, useUrlState } from "../api/routes";
import { claimOf } from "../suggest/kinds";
import { Confidence } from "../ui/concepts";
import { counted } from "../ui/format";
import { QueueingJob } from "../ui/jobs";
import { Page } from "../ui/Shell";
import { Empty, Failure, Pending } from "../ui/states";
import { BulkApproval } from "./BulkApproval";
import { ChooseParent, type QueuedTerm } from "./ChooseParent";
import { Evidence } from "./Evidence";
import { Filters, queueView } from "./Filters";
import { Rivals } from "./Rivals";
import { useDecisions } from "./useDecisions";
import { type Commands, useKeys } from "./useKeys";

const STEPS = ["k", "j"];

export function Review(): ReactNode {
  const graph = useGraphKey();
  const [params, change] = useUrlState();
  const audit = useAction();
  const view = queueView(params);
  const query = useQuery(QueueDocument, { variables: { graph, ...view }, fetchPolicy: "no-cache" });
  const queue = (query.data ?? query.previousData)?.graph?.reviewQueue;
  const { sending, error, canUndo, decide, remember, undo } = useDecisions();
  const [isBulk, setBulk] = useState(false);
  const [choosingFor, chooseFor] = useState<QueuedTerm>();
  const [auditId, setAuditId] = useState<string>();

  // The cursor follows its row while others' changes arrive, and takes the next when that row goes.
  const [cursor, setCursor] = useState({ id: "", index: 0 });
  const items = queue?.nodes.filter(({ id }) => !sending.includes(id)) ?? [];
  const found = items.findIndex(({ id }) => id === cursor.id);
  const at = found >= 0 ? found : Math.min(cursor.index, items.length - 1);
  const item = items.at(at);
  if (item && (item.id !== cursor.id || at !== cursor.index)) setCursor({ id: item.id, index: at });
  useEffect(() => {
    document.querySelector("[aria-current=true]")?.scrollIntoView({ block: "nearest" });
  }, [cursor.id]);

  function moveTo(index: number): void {
    if (index >= 0 && index < items.length) return setCursor({ id: items[index].id, index });
    if (index < 0 || !queue?.pageInfo.hasNextPage) return;
    change({ after: queue.pageInfo.endCursor ?? null });
    setCursor({ id: "", index: 0 });
  }
  const pending = item?.review?.status === "PENDING" && item;
  /** Approves a row, or one of its rivals in its stead. */
  function approve(rowId: string, id = rowId): void {
    decide(rowId, () => commit(ApproveDocument, { input: { ids: [id] } }));
  }
  const commands: Commands = {
    a: pending && { title: "Approve", act: () => approve(pending.id) },
    r: pending && {
      title: "Reject",
      act: () => decide(pending.id, () => commit(RejectDocument, { input: { ids: [pending.id] } })),
    },
    p: pending && "label" in pending && { title: "Choose a parent", act: () => chooseFor(pending) },
    o: item &&
      !pending &&
      item.review?.status !== "APPROVED" && {
        title: "Reopen",
        act: () => decide(item.id, () => commit(ReopenDocument, { ids: [item.id] })),
      },
    j: { title: "Next", act: () => moveTo(at + 1) },
    k: { title: "Previous", act: () => moveTo(at - 1) },
    u: { act: undo },
    b: { act: () => setBulk(true) },
  };
  useKeys(commands);

  function buttonFor(key: string): ReactNode {
    const command = commands[key];
    if (!command || !command.title) return null;
    return (
      <button key={key} className={key === "a" ? "primary" : ""} onClick={command.act}>
        {command.title} <kbd>{key}</kbd>
      </button>
    );
  }

  const actions = (
    <>
      <button
        disabled={audit.busy}
        onClick={() => audit.run(async () => setAuditId((await commit(AuditEdgesDocument, { graph })).job?.id))}
      >
        Audit edges
      </button>
      <button disabled={!canUndo} onClick={undo}>
        Undo <kbd>u</kbd>
      </button>
      <button onClick={() => setBulk(true)}>
        Approve in bulk <kbd>b</kbd>
      </button>
    </>
  );
  return (
    <Page title="Review" lead={queue && counted(queue.totalCount, "suggestion")} actions={actions}>
      <Filters />
      <Failure error={error ?? audit.error} />
      {auditId && <QueueingJob key={auditId} id={auditId} />}
      {(!queue || query.error) && <Pending of={query} />}
      {view.after && <button onClick={() => change({ after: null })}>Back to the top of the queue</button>}
      {queue?.nodes.length === 0 && (
        <Empty title="Nothing to review here">
          <Link to={graphPath(graph, "place")}>Place a list of terms</Link>, or audit the edges, to fill the queue.
        </Empty>
      )}
      {item && (
        <div className="review">
          <ol className="card rows queue" aria-label="Queue" tabIndex={0}>
            {items.map((row, index) => (
              <li key={row.id} aria-current={index === at} onClick={() => moveTo(index)}>
                <span className="grow">
                  {claimOf(row)[0]}
                  <small>{claimOf(row)[1]}</small>
                </span>
                <Confidence value={row.confidence} />
              </li>
            ))}
            {queue?.pageInfo.hasNextPage && (
              <li>
                <button onClick={() => moveTo(items.length)}>Next page</button>
              </li>
            )}
          </ol>
          <section className="card stack" aria-label="Current suggestion">
            <h2 aria-live="polite">
              {claimOf(item)[0]} <span className="muted">{claimOf(item)[1]}</span>
            </h2>
            <div className="row">
              {Object.keys(commands)
                .filter((key) => !STEPS.includes(key))
                .map(buttonFor)}
            </div>
            {!pending && (
              <p className="notice">
                This was {item.review?.status.toLowerCase()}
                {item.review?.decidedBy && ` by ${item.review.decidedBy}`}. {item.review?.reason}
              </p>
            )}
            <Evidence item={item} />
            {pending && <Rivals rivals={pending.rivals} onPick={(id) => approve(pending.id, id)} />}
            <div className="row end steps">{STEPS.map(buttonFor)}</div>
          </section>
        </div>
      )}
      {isBulk && <BulkApproval filter={view.filter} onApproved={remember} onClose={() => setBulk(false)} />}
      {choosingFor && <ChooseParent item={choosingFor} onApproved={remember} onClose={() => chooseFor(undefined)} />}
    </Page>
  );
}
