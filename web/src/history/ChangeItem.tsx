import { type ReactNode, useState } from "react";
import { useAccess } from "../api/access";
import { useAction } from "../api/actions";
import type { ListedChangeFragment } from "../api/generated/graphql";
import { useGraphKey } from "../api/routes";
import { undoWithWarning } from "../api/undo";
import { ActionButton } from "../ui/ActionButton";
import { dateAndTime } from "../ui/format";
import { Failure } from "../ui/states";
import { Effects } from "./Effects";

/** Anyone can type any name, so the key's name stands beside it. With no name typed, the two are the same. */
function authorOf({ actor, apiKey }: ListedChangeFragment): string {
  if (!apiKey) return actor ?? "";
  return actor && actor !== apiKey ? `${actor}, with the key “${apiKey}”` : `the key “${apiKey}”`;
}

export function ChangeItem({ change }: { change: ListedChangeFragment }): ReactNode {
  const { id, revision, summary, createdAt, undoneBy } = change;
  const graph = useGraphKey();
  const { canEdit } = useAccess();
  const { run, busy, error, retry } = useAction();
  const [isOpen, setOpen] = useState(false);
  return (
    <li>
      <button className="opener grow" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
        <span className="grow">
          <span className={undoneBy ? "muted" : undefined}>{summary}</span>
          <small>
            {[`Revision ${revision}`, dateAndTime(createdAt), authorOf(change)].filter(Boolean).join(" · ")}
          </small>
        </span>
      </button>
      {undoneBy && <span className="badge">Undone in revision {undoneBy.revision}</span>}
      {!undoneBy && canEdit && (
        <ActionButton
          aria-label={`Undo revision ${revision}`}
          inactive={busy}
          onClick={() => run(() => undoWithWarning(graph, id))}
        >
          Undo
        </ActionButton>
      )}
      {!undoneBy && <Failure error={error} retry={retry} />}
      {isOpen && <Effects changeId={id} />}
    </li>
  );
}
