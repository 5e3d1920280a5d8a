import type { ReactNode } from "react";
import { FormDialog } from "../ui/FormDialog";
import { Field } from "../ui/forms";

interface CorrectLabelProps {
  listed: string;
  corrected?: string;
  /** With nothing, the term goes back to how it was listed. */
  onCorrect: (label?: string) => void;
  onClose: () => void;
}

/** Approves nothing, so that the correction can go with any of the term's answers. */
export function CorrectLabel({ listed, corrected, onCorrect, onClose }: CorrectLabelProps): ReactNode {
  const correct = (label: string): void => onCorrect(label && label !== listed ? label : undefined);
  return (
    <FormDialog
      title={`Correct “${listed}”`}
      verb="Use this label"
      submit={(field) => Promise.resolve(correct(field("label").trim()))}
      onClose={onClose}
    >
      <Field label="Label">
        <input name="label" required defaultValue={corrected ?? listed} onFocus={({ target }) => target.select()} />
      </Field>
      <p className="muted">It gets this label when you approve it.</p>
    </FormDialog>
  );
}
