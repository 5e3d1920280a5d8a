import type { ReactNode } from "react";
import type { ApproveSuggestionsInput } from "../api/generated/graphql";
import { kindName } from "../browse/text-names";
import { FormDialog } from "../ui/FormDialog";
import { Field } from "../ui/forms";
import { type QueuedText, rowWordingOf } from "./words";

interface CorrectTextProps {
  item: QueuedText;
  onApprove: (input: ApproveSuggestionsInput) => Promise<unknown>;
  onClose: () => void;
}

/** Approves a draft in the reviewer's own words. */
export function CorrectText({ item, onApprove, onClose }: CorrectTextProps): ReactNode {
  const { subject } = rowWordingOf(item);
  const Box = item.kind === "DEFINITION" ? "textarea" : "input";
  return (
    <FormDialog
      title={`Correct the draft for “${subject}”`}
      verb="Approve"
      submit={(field) => onApprove({ ids: [item.id], text: field("text") })}
      onClose={onClose}
    >
      <Field label={kindName(item.kind)}>
        <Box name="text" required lang={item.language} defaultValue={item.value} />
      </Field>
    </FormDialog>
  );
}
