import { type ReactNode, useState } from "react";
import { useAccess } from "../api/access";
import { commit, useAction } from "../api/actions";
import { ApproveDocument, RejectDocument } from "../api/generated/graphql";
import { undo } from "../api/undo";
import { ActionButton } from "../ui/ActionButton";
import { Failure } from "../ui/states";

interface DecisionProps {
  id: string;
  /** Names the buttons for those who cannot see which row they are in. */
  about: string;
  /** The reviewer's correction of the term. */
  label?: string;
  /** The children that the new concept takes over. */
  adoptIds?: string[];
  /** The text that an extracted span is from. */
  description?: string;
  /** Whether the graph holds what it proposes already. */
  isInGraph?: boolean;
}

type Verdict = "Approved" | "Rejected";

/** Approve or reject one suggestion, and take that back. */
export function Decision({ id, about, label, adoptIds, description, isInGraph = false }: DecisionProps): ReactNode {
  const { canEdit } = useAccess();
  const { run, busy, error } = useAction();
  const [made, setMade] = useState<{ verdict: Verdict; changeId?: string }>();
  const verdict = made?.verdict ?? (isInGraph ? "Approved" : undefined);
  const changeId = made?.changeId;

  async function decide(verdict: Verdict): Promise<void> {
    const input = { ids: [id], description };
    const { change } = await (verdict === "Approved"
      ? commit(ApproveDocument, { input: { ...input, label, adoptIds } })
      : commit(RejectDocument, { input }));
    setMade({ verdict, changeId: change?.id });
  }
  const button = (verb: string, work: () => Promise<void>): ReactNode => (
    <ActionButton
      key={verb}
      inactive={busy}
      aria-label={`${verb} ${about}`}
      className={verb === "Approve" ? "primary" : undefined}
      // Undo takes the place of Approve, and must not get the second half of a double click.
      onClick={({ detail }) => detail > 1 || run(work)}
    >
      {verb}
    </ActionButton>
  );

  return (
    <div className="row end">
      <Failure error={error} />
      {verdict && (
        <span role="status" className={verdict === "Approved" ? "badge good" : "badge"}>
          {verdict}
          {made && !changeId && " earlier"}
        </span>
      )}
      {changeId && button("Undo", () => undo(changeId).then(() => setMade(undefined)))}
      {!verdict && canEdit && [button("Reject", () => decide("Rejected")), button("Approve", () => decide("Approved"))]}
    </div>
  );
}
