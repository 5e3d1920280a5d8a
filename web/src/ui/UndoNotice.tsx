import { makeVar, type OperationVariables, type TypedDocumentNode } from "@apollo/client";
import { useReactiveVar } from "@apollo/client/react";
import { type ReactNode, useEffect } from "react";
import { commit, useAction } from "../api/actions";
import type { Payload } from "../api/failures";
import type { MadeChangeFragment } from "../api/generated/graphql";
import { undo } from "../api/undo";
import { Made } from "../history/Made";
import { ActionButton } from "./ActionButton";
import { Failure } from "./states";

const offeredChange = makeVar<MadeChangeFragment | null>(null);

/** Shows a change in the page's `UndoNotice`. With none, the notice goes. */
export function offerUndo(change?: MadeChangeFragment | null): void {
  offeredChange(change ?? null);
}

/** Like `commit`, and then offers to undo the change. */
export async function commitUndoable<
  Result extends Payload & { change?: MadeChangeFragment | null },
  Variables extends OperationVariables,
>(mutation: TypedDocumentNode<{ result: Result }, Variables>, variables: Variables): Promise<Result> {
  const result = await commit(mutation, variables);
  offerUndo(result.change);
  return result;
}

/** Says what was just done on its page, and offers to take it back. It stays in sight however far the page is scrolled. */
export function UndoNotice(): ReactNode {
  useOwnUndoOffers();
  return <OfferedUndo />;
}

/** What was done on another page is not this one's to offer. */
export function useOwnUndoOffers(): void {
  useEffect(() => offerUndo(null), []);
}

/** The notice alone, for a page that shows it in one of several layouts. That page calls `useOwnUndoOffers`. */
export function OfferedUndo(): ReactNode {
  const change = useReactiveVar(offeredChange);
  return change && <UndoOffer key={change.id} change={change} />;
}

function UndoOffer({ change }: { change: MadeChangeFragment }): ReactNode {
  const { run, busy, error } = useAction();
  // A slow undo may end after the next change was made.
  function withdraw(): void {
    if (offeredChange() === change) offerUndo(null);
  }
  return (
    <div className="stack undoable">
      <Failure error={error} />
      <div className="row success">
        <span role="status" className="grow">
          {change.summary}.
        </span>
        <Made changeId={change.id} />
        <ActionButton inactive={busy} onClick={() => run(() => undo(change.id).then(withdraw))}>
          Undo
        </ActionButton>
        <button onClick={withdraw}>Dismiss</button>
      </div>
    </div>
  );
}
