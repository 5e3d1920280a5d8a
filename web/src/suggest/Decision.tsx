import { type ReactNode, useState } from "react";
import { useAccess } from "../api/access";
import { commit, useAction } from "../api/actions";
import { ApproveDocument, RejectDocument } from "../api/generated/graphql";
import { undo } from "../api/undo";
import { ActionButton } from "../ui/ActionButton";
import { ignoringDoubleClick } from "../ui/clicks";
import { Failure } from "../ui/states";

interface DecisionProps {
  id: string;
  /** Names the buttons for those who cannot see which row they are in. */
  about: string;
  /** The reviewer's correction of the term. */
  label?: string;
  /** The concept that the term is another name for. It overrules the suggestion, so there is nothing to reject. */
  sameAsId?: string;
  /** The children that the new concept takes over. */
  adoptIds?: string[];
  /** The text that an extracted span is from. */
  description?: string;
  /** Whether the graph holds what it proposes already. */
  isInGraph?: boolean;
}

type Outcome = "Approved" | "Rejected";

/** Approve or reject one suggestion, and take that back. */
export function Decision({
  id,
  about,
  label,
  sameAsId,
  adoptIds,
  description,
  isInGraph = false,
}: DecisionProps): ReactNode {
  const { canEdit } = useAccess();
  const { run, busy, error } = useAction();
  const [made, setMade] = useState<{ outcome: Outcome; changeId?: string }>();
  const outcome = made?.outcome ?? (isInGraph ? "Approved" : undefined);
  const changeId = made?.changeId;

  async function decide(outcome: Outcome): Promise<void> {
    const input = { ids: [id], description };
    const { change } = await (outcome === "Approved"
      ? commit(ApproveDocument, { input: { ...input, label, sameAsId, adoptIds } })
      : commit(RejectDocument, { input }));
    setMade({ outcome, changeId: change?.id });
  }
  const button = (verb: string, work: () => Promise<void>, title = verb): ReactNode => (
    <ActionButton
      key={verb}
      inactive={busy}
      aria-label={`${verb} ${about}`}
      className={verb === "Approve" ? "primary" : undefined}
      onClick={ignoringDoubleClick(() => run(work))}
    >
      {title}
    </ActionButton>
  );

  return (
    <div className="row end">
      <Failure error={error} />
      {outcome && (
        <span role="status" className={outcome === "Approved" ? "badge good" : "badge"}>
          {outcome}
          {made && !changeId && " earlier"}
        </span>
      )}
      {changeId && button("Undo", () => undo(changeId).then(() => setMade(undefined)))}
      {!outcome &&
        canEdit &&
        (sameAsId
          ? button("Same as", () => decide("Approved"), `Same as ${about}`)
          : [button("Reject", () => decide("Rejected")), button("Approve", () => decide("Approved"))])}
    </div>
  );
}
