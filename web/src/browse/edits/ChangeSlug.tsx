import type { ReactNode } from "react";
import { SetConceptSlugDocument } from "../../api/generated/graphql";
import { Field } from "../../ui/forms";
import { commitUndoable } from "../../ui/UndoNotice";
import { EditDialog } from "./EditDialog";
import type { Edit } from "./useEdit";

export function ChangeSlug({ edit }: { edit: Edit }): ReactNode {
  const { label, slug } = edit.opened;
  return (
    <EditDialog
      edit={edit}
      title={`Change the slug of “${label}”`}
      verb="Save"
      submit={(base, field) => commitUndoable(SetConceptSlugDocument, { input: { ...base, slug: field("slug") } })}
    >
      <p>The slug names the concept in a site’s URLs. The former one will still lead to it.</p>
      <Field label="Slug">
        <input name="slug" required autoComplete="off" autoCapitalize="none" defaultValue={slug} />
      </Field>
    </EditDialog>
  );
}
