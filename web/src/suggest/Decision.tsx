import { type ReactNode, useState } from "react";
import { commit, useAction } from "../api/actions";
import { ApproveDocument, RejectDocument, UndoDocument } from "../api/generated/graphql";
import { Failure } from "../ui/states";

interface DecisionProps {
  id: string;
  /** Names the buttons for those who cannot see which row they are in. */
  about: string;
  /** The text that an extracted span is from. */
  description?: string;
}

/** Approve or reject one suggestion, and take that back. */
export function Decision({ id, about, description }: DecisionProps): ReactNode {
  const { run, busy, error } = useAction();
  const [made, setMade] = useState<{ verdict: string; changeId?: string }>();
  const input = { ids: [id], description };
  const decide = (verdict: string, send: () => Promise<{ change?: { id: string } | null }>) => () =>
    run(async () => setMade({ verdict, changeId: (await send()).change?.id }));
  const undo = (changeId: string) => () =>
    run(() => commit(UndoDocument, { id: changeId }).then(() => setMade(undefined)));

  return (
    <div className="row end">
      <Failure error={error} />
      {made ? (
        <>
          <span role="status" className={made.verdict === "Approved" ? "badge good" : "badge"}>
            {made.verdict}
          </span>
          {made.changeId && (
            <button disabled={busy} aria-label={`Undo ${about}`} onClick={undo(made.changeId)}>
              Undo
            </button>
          )}
        </>
      ) : (
        <>
          <button
            disabled={busy}
            aria-label={`Reject ${about}`}
            onClick={decide("Rejected", () => commit(RejectDocument, { input }))}
          >
            Reject
          </button>
          <button
            disabled={busy}
            aria-label={`Approve ${about}`}
            className="primary"
            onClick={decide("Approved", () => commit(ApproveDocument, { input }))}
          >
            Approve
          </button>
        </>
      )}
    </div>
  );
}
