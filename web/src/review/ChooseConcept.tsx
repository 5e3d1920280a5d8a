import type { ReactNode } from "react";
import type { ApproveSuggestionsInput } from "../api/generated/graphql";
import { ConceptPicker, picked } from "../ui/ConceptPicker";
import { FormDialog } from "../ui/FormDialog";
import { type ReadField } from "../ui/forms";
import type { QueuedFiling } from "./words";

interface ChooseConceptProps {
  item: QueuedFiling;
  onApprove: (input: ApproveSuggestionsInput) => Promise<unknown>;
  onClose: () => void;
}

/** Files an item, or tags a document, with a concept of the reviewer's choice, whatever the model answered. */
export function ChooseConcept({ item, onApprove, onClose }: ChooseConceptProps): ReactNode {
  const name = `“${item.name}”`;
  const offered = item.rivals
    .filter((rival) => rival.__typename === "FilingSuggestion")
    .filter(({ path }) => path.length > 0);
  async function approve(field: ReadField): Promise<void> {
    const conceptId = picked(field("concept"));
    // A concept that the model also suggested keeps its own suggestion, and so its model.
    const { id } = offered.find(({ path }) => path.at(-1)?.id === conceptId) ?? item;
    await onApprove({ ids: [id], conceptId });
  }
  return (
    <FormDialog title={`Choose a concept for ${name}`} verb="Approve" submit={approve} onClose={onClose}>
      <ConceptPicker name="concept" label="Concept" offered={offered.map(({ path }) => path)} />
    </FormDialog>
  );
}
