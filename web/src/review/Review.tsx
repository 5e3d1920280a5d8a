import { useQuery } from "@apollo/client/react";
import { type ReactNode, useEffect, useState } from "react";
import { Link } from "react-router";
import { commit, useAction } from "../api/actions";
import {
  ApproveDocument,
  AuditEdgesDocument,
  QueueDocument,
  type QueuedFragment,
  RejectDocument,
  ReopenDocument,
} from "../api/generated/graphql";
import { graphPath, useGraphKey, useUrlState } from "../api/routes";
import { ConceptPicker, Confidence, picked } from "../ui/concepts";
import { counted } from "../ui/format";
import { type Fields, FormDialog } from "../ui/forms";
import { QueueingJob } from "../ui/jobs";
import { Page } from "../ui/Shell";
import { Empty, Failure, Pending } from "../ui/states";
import { BulkApproval } from "./BulkApproval";
import { claimOf, Evidence } from "./Evidence";
import { Filters, queueView } from "./Filters";
import { useDecisions } from "./useDecisions";

const STEPS = ["k", "j"];

type Commands = Record<string, { title?: string; act: () => void } | false | undefined>;

/** Runs a command by its key, unless the key is meant for a field or a dialog. */
function useKeys(commands: Commands): void {
  useEffect(() => {
    function onKeyDown(event: KeyboardEvent): void {
      const command = commands[{ ArrowDown: "j", ArrowUp: "k" }[event.key] ?? event.key];
      if (
        !command ||
        event.ctrlKey ||
        event.metaKey ||
        event.altKey ||
        (event.target as Element).closest("input, select, textarea, dialog")
      )
        return;
      event.preventDefault();
      command.act();
    }
    document.addEventListener("keydown", onKeyDown);
    return () => document.removeEventListener("keydown", onKeyDown);
  });
}

export function Review(): ReactNode {
  const graph = useGraphKey();
  const [params, change] = useUrlState();
  const audit = useAction();
  const view = queueView(params);
  const query = useQuery(QueueDocument, { variables: { graph, ...view }, fetchPolicy: "no-cache" });
  const queue = (query.data ?? query.previousData)?.graph?.reviewQueue;
  const { sending, error, canUndo, decide, remember, undo } = useDecisions();
  const [isBulk, setBulk] = useState(false);
  const [choosingFor, chooseFor] = useState<QueuedFragment>();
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
  const commands: Commands = {
    a: pending && {
      title: "Approve",
      act: () => decide(pending.id, () => commit(ApproveDocument, { input: { ids: [pending.id] } })),
    },
    r: pending && {
      title: "Reject",
      act: () => decide(pending.id, () => commit(RejectDocument, { input: { ids: [pending.id] } })),
    },
    p: pending &&
      pending.__typename === "ParentSuggestion" && { title: "Another parent", act: () => chooseFor(pending) },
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
            <div className="row end steps">{STEPS.map(buttonFor)}</div>
          </section>
        </div>
      )}
      {isBulk && <BulkApproval filter={view.filter} onApproved={remember} onClose={() => setBulk(false)} />}
      {choosingFor?.__typename === "ParentSuggestion" && (
        <AnotherParent item={choosingFor} onApproved={remember} onClose={() => chooseFor(undefined)} />
      )}
    </Page>
  );
}

function AnotherParent({
  item,
  onApproved,
  onClose,
}: {
  item: QueuedFragment & { __typename: "ParentSuggestion" };
  onApproved: (changeId?: string) => void;
  onClose: () => void;
}): ReactNode {
  const offered = item.alternatives.filter(({ path }) => path.length > 0);
  async function approve(field: Fields): Promise<void> {
    const parentId = picked(field("parent"));
    // A parent that the model also suggested keeps its own suggestion, and so its model.
    const { id } = offered.find(({ path }) => path.at(-1)?.id === parentId) ?? item;
    onApproved((await commit(ApproveDocument, { input: { ids: [id], parentId } })).change?.id);
  }
  return (
    <FormDialog title={`Another parent for “${item.label}”`} verb="Approve" submit={approve} onClose={onClose}>
      <ConceptPicker name="parent" label="Parent" offered={offered.map(({ path }) => path)} />
    </FormDialog>
  );
}
