import type { ReactNode } from "react";
import type { ApproveSuggestionsInput } from "../api/generated/graphql";
import { ConceptPicker, picked } from "../ui/ConceptPicker";
import { FormDialog } from "../ui/FormDialog";
import { type ReadField } from "../ui/forms";
import type { QueuedTerm } from "./words";

interface ChooseParentProps {
  item: QueuedTerm;
  /** The reviewer's correction of the term. */
  label?: string;
  onApprove: (input: ApproveSuggestionsInput) => Promise<unknown>;
  onClose: () => void;
}

/** Places a term under a parent of the reviewer's choice, whatever the model answered. */
export function ChooseParent({ item, label, onApprove, onClose }: ChooseParentProps): ReactNode {
  const term = `“${label ?? item.label}”`;
  const offered = item.rivals
    .filter((rival) => rival.__typename === "ParentSuggestion")
    .filter(({ path }) => path.length > 0);
  async function approve(field: ReadField): Promise<void> {
    const parentId = picked(field("parent"));
    // A parent that the model also suggested keeps its own suggestion, and so its model.
    const { id } = offered.find(({ path }) => path.at(-1)?.id === parentId) ?? item;
    const input = { ids: [id], parentId, label };
    await onApprove(input);
  }
  return (
    <FormDialog title={`Choose a parent for ${term}`} verb="Approve" submit={approve} onClose={onClose}>
      <ConceptPicker name="parent" label="Parent" offered={offered.map(({ path }) => path)} />
    </FormDialog>
  );
}
