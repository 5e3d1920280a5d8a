import type { ReactNode } from "react";
import type { ApproveSuggestionsInput } from "../api/generated/graphql";
import { ConceptPicker, picked } from "../ui/ConceptPicker";
import { FormDialog } from "../ui/FormDialog";
import { type ReadField } from "../ui/forms";
import type { QueuedTerm } from "./words";

interface ChooseSameProps {
  item: QueuedTerm;
  /** The reviewer's correction of the term. */
  label?: string;
  onApprove: (input: ApproveSuggestionsInput) => Promise<unknown>;
  onClose: () => void;
}

/** Makes a term another name for a concept of the reviewer's choice, whatever the model answered. */
export function ChooseSame({ item, label, onApprove, onClose }: ChooseSameProps): ReactNode {
  const term = `“${label ?? item.label}”`;
  // A term that was put under a concept is often that very concept.
  const paths = [item, ...item.rivals].flatMap((answer) =>
    "path" in answer && answer.path.length > 0 ? [answer.path] : [],
  );
  const offered = [...new Map(paths.map((path) => [path.at(-1)?.id, path])).values()];
  async function approve(field: ReadField): Promise<void> {
    const input = { ids: [item.id], sameAsId: picked(field("concept")), label };
    await onApprove(input);
  }
  return (
    <FormDialog title={`${term} is the same as…`} verb="Approve" submit={approve} onClose={onClose}>
      <ConceptPicker name="concept" label="Concept" offered={offered} />
    </FormDialog>
  );
}
