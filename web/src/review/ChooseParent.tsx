import type { ReactNode } from "react";
import { commit } from "../api/actions";
import { ApproveDocument, type QueuedFragment } from "../api/generated/graphql";
import { ConceptPicker, picked } from "../ui/concepts";
import { type Fields, FormDialog } from "../ui/forms";

export type QueuedTerm = Extract<QueuedFragment, { label: string }>;

interface ChooseParentProps {
  item: QueuedTerm;
  onApproved: (changeId?: string) => void;
  onClose: () => void;
}

/** Places a term under a parent of the reviewer's choice, whatever the model answered. */
export function ChooseParent({ item, onApproved, onClose }: ChooseParentProps): ReactNode {
  const offered = item.rivals
    .filter((rival) => rival.__typename === "ParentSuggestion")
    .filter(({ path }) => path.length > 0);
  async function approve(field: Fields): Promise<void> {
    const parentId = picked(field("parent"));
    // A parent that the model also suggested keeps its own suggestion, and so its model.
    const { id } = offered.find(({ path }) => path.at(-1)?.id === parentId) ?? item;
    onApproved((await commit(ApproveDocument, { input: { ids: [id], parentId } })).change?.id);
  }
  return (
    <FormDialog title={`Choose a parent for “${item.label}”`} verb="Approve" submit={approve} onClose={onClose}>
      <ConceptPicker name="parent" label="Parent" offered={offered.map(({ path }) => path)} />
    </FormDialog>
  );
}
