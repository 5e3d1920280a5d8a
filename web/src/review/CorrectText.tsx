import type { ReactNode } from "react";
import { commit } from "../api/actions";
import { ApproveDocument } from "../api/generated/graphql";
import { kindName } from "../browse/text-names";
import { FormDialog } from "../ui/FormDialog";
import { Field } from "../ui/forms";
import type { Track } from "./useDecisions";
import { type QueuedText, rowWordingOf } from "./words";

interface CorrectTextProps {
  item: QueuedText;
  track: Track;
  onClose: () => void;
}

/** Approves a draft in the reviewer's own words. */
export function CorrectText({ item, track, onClose }: CorrectTextProps): ReactNode {
  const { subject } = rowWordingOf(item);
  const Box = item.kind === "DEFINITION" ? "textarea" : "input";
  const approve = (text: string): Promise<unknown> =>
    track(`approving “${subject}”`, () => commit(ApproveDocument, { input: { ids: [item.id], text } }), item.id);
  return (
    <FormDialog
      title={`Correct the draft for “${subject}”`}
      verb="Approve"
      submit={(field) => approve(field("text"))}
      onClose={onClose}
    >
      <Field label={kindName(item.kind)}>
        <Box name="text" required lang={item.language} defaultValue={item.value} />
      </Field>
    </FormDialog>
  );
}
