import { type ReactNode, useState } from "react";
import { useAccess } from "../api/access";
import { useAction } from "../api/actions";
import { refresh } from "../api/client";
import { reasonOf } from "../api/failures";
import { Made } from "../history/Made";
import { submit, undoDecision } from "../review/line";
import { approval, rejection } from "../review/requests";
import { ActionButton } from "../ui/ActionButton";
import { ignoringDoubleClick } from "../ui/clicks";
import { Failure } from "../ui/states";
import { useUnsavedWork } from "../ui/useUnsavedWork";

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
  /** For an item that is not stored: the revision at which its namesakes were read. */
  seenRevision?: number;
  /** Whether the graph holds what it proposes already. */
  isInGraph?: boolean;
  /** Told whether the graph has, or may have, an approval with `label`. */
  onLabelUsed?: (isUsed: boolean) => void;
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
  seenRevision,
  isInGraph = false,
  onLabelUsed,
}: DecisionProps): ReactNode {
  const { canEdit } = useAccess();
  const { run, busy, error } = useAction();
  useUnsavedWork(busy);
  const [made, setMade] = useState<{ outcome: Outcome; changeId?: string }>();
  const outcome = made?.outcome ?? (isInGraph ? "Approved" : undefined);
  const changeId = made?.changeId;

  async function approve(): Promise<void> {
    const send = approval({ ids: [id], description, label, sameAsId, adoptIds, seenRevision });
    onLabelUsed?.(true);
    try {
      const { change } = await submit({ words: `approving ${about}`, send });
      setMade({ outcome: "Approved", changeId: change?.id });
    } catch (failure) {
      if (reasonOf(failure) !== "unanswered") onLabelUsed?.(false);
      throw failure;
    }
  }
  async function reject(): Promise<void> {
    const { change } = await submit({ words: `rejecting ${about}`, send: rejection({ ids: [id], description }) });
    setMade({ outcome: "Rejected", changeId: change?.id });
    onLabelUsed?.(false);
  }
  async function undo(madeChangeId: string): Promise<void> {
    await undoDecision(madeChangeId);
    // Until then, `isInGraph` may be out of date.
    await refresh();
    setMade(undefined);
    onLabelUsed?.(false);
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
          {made?.outcome === "Approved" && !changeId && label && ", with the label it had then"}
        </span>
      )}
      {changeId && outcome === "Approved" && <Made changeId={changeId} />}
      {changeId && button("Undo", () => undo(changeId))}
      {!outcome &&
        canEdit &&
        (sameAsId
          ? button("Same as", approve, `Same as ${about}`)
          : [button("Reject", reject), button("Approve", approve)])}
    </div>
  );
}
