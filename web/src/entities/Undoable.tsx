import type { ReactNode } from "react";
import { useAction } from "../api/actions";
import { undo } from "../api/undo";
import { ActionButton } from "../ui/ActionButton";
import { Failure } from "../ui/states";

export interface MadeChange {
  id: string;
  summary: string;
}

/** Says what was just done, and offers to take it back. It stays in sight however far the list is scrolled. */
export function Undoable({ change, onGone }: { change: MadeChange; onGone: () => void }): ReactNode {
  const { run, busy, error } = useAction();
  return (
    <div className="stack undoable">
      <Failure error={error} />
      <div className="row success">
        <span role="status" className="grow">
          {change.summary}.
        </span>
        <ActionButton inactive={busy} onClick={() => run(() => undo(change.id).then(onGone))}>
          Undo
        </ActionButton>
        <button onClick={onGone}>Dismiss</button>
      </div>
    </div>
  );
}
