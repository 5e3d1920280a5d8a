import { type ReactNode, useState } from "react";
import { CreateReleaseDocument } from "../api/generated/graphql";
import { useGraphKey } from "../api/routes";
import { QualitySummary } from "../quality/QualitySummary";
import { FormDialog } from "../ui/FormDialog";
import { Field, type ReadField } from "../ui/forms";
import { commitUndoable } from "../ui/UndoNotice";

export function NewRelease({ onClose }: { onClose: () => void }): ReactNode {
  const graph = useGraphKey();
  const [publish, setPublish] = useState(false);
  const make = (field: ReadField): Promise<unknown> =>
    commitUndoable(CreateReleaseDocument, { input: { graph, name: field("name"), notes: field("notes"), publish } });

  return (
    <FormDialog title="New release" verb={publish ? "Make and publish" : "Make"} submit={make} onClose={onClose}>
      <p>It holds the draft as it is now, and never changes. Its name cannot be used again.</p>
      <Field label="Name">
        <input name="name" required autoComplete="off" placeholder="1.0" data-autofocus />
      </Field>
      <Field label="Notes">
        <textarea name="notes" rows={3} />
      </Field>
      <label className="check">
        <input type="checkbox" checked={publish} onChange={({ target }) => setPublish(target.checked)} />
        Publish it at once
      </label>
      <QualitySummary />
    </FormDialog>
  );
}
