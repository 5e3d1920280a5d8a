import type { ReactNode } from "react";
import { SetConceptSlugDocument } from "../../api/generated/graphql";
import { factsOf, fieldSlot } from "../../editing/drafts";
import { TheirChanges } from "../../editing/TheirChanges";
import { useDrafts } from "../../editing/useDrafts";
import { Field } from "../../ui/forms";
import { commitUndoable } from "../../ui/UndoNotice";
import { EditDialog } from "./EditDialog";
import type { Edit } from "./useEdit";

const SLUG = fieldSlot("slug");

export function ChangeSlug({ edit }: { edit: Edit }): ReactNode {
  const { label } = edit.opened;
  const drafts = useDrafts(factsOf({ slug: [edit.concept.slug] }));
  return (
    <EditDialog
      edit={edit}
      title={`Change the slug of “${label}”`}
      verb="Save"
      disabled={drafts.hasClash}
      reconciliation={<TheirChanges drafts={drafts} describe={() => ({ title: "Slug" })} />}
      submit={(base, field) => commitUndoable(SetConceptSlugDocument, { input: { ...base, slug: field("slug") } })}
    >
      <p>The slug names the concept in a site’s URLs. The former one will still lead to it.</p>
      <Field label="Slug">
        <input
          name="slug"
          required
          autoComplete="off"
          autoCapitalize="none"
          value={drafts.valuesOf(SLUG)[0]}
          onChange={({ target }) => drafts.set(SLUG, [target.value])}
        />
      </Field>
    </EditDialog>
  );
}
