import type { ReactNode } from "react";
import { useLocation, useNavigate } from "react-router";
import { Refused } from "../../api/failures";
import type { ErrorsFragment } from "../../api/generated/graphql";
import { graphPath, useGraphKey } from "../../api/routes";
import { type Fields, FormDialog, type FormDialogProps } from "../../ui/forms";
import { Fate, Meanwhile } from "./Meanwhile";
import type { Edit } from "./useEdit";

const CONFLICT = "Nothing was saved, because the concept had just been changed. Read what changed, and try again.";

/** What every edit sends. The version is the one on the screen, so nothing unseen is ever overwritten. */
export interface Base {
  conceptId: string;
  version: number;
}

interface EditDialogProps extends Omit<FormDialogProps, "submit" | "onClose"> {
  edit: Edit;
  submit: (base: Base, field: Fields) => Promise<unknown>;
  /** The id of the concept to show afterwards, if that is not the edited one. Empty for none. */
  next?: (field: Fields) => string;
  /** How to reconcile the edit with other people's. By default its user must agree to go ahead. */
  reconciliation?: ReactNode;
}

/** A dialog that edits a concept, and shows what other people do to that concept while it is open. */
export function EditDialog({ edit, submit, next, reconciliation, children, ...props }: EditDialogProps): ReactNode {
  const { opened, concept, fate } = edit;
  const graph = useGraphKey();
  const navigate = useNavigate();
  const { search } = useLocation();

  async function save(field: Fields): Promise<void> {
    edit.setSaving(true);
    try {
      await submit({ conceptId: concept.id, version: concept.version }, field);
    } catch (error) {
      edit.setSaving(false);
      throw isConflict(error) ? new Error(CONFLICT) : error;
    }
    // Visiting the same page again makes the tree follow the concept to its new place.
    if (next) await navigate(graphPath(graph, `browse/${next(field)}`));
    else await navigate(graphPath(graph, `browse/${concept.id}${search}`), { replace: true });
  }

  return (
    <FormDialog {...props} disabled={props.disabled || Boolean(fate)} submit={save} onClose={edit.close}>
      <Fate edit={edit} />
      {!fate && concept.version !== opened.version && (
        <Meanwhile edit={edit} title="This concept was changed while you were editing">
          {reconciliation ?? (
            <label className="check">
              <input key={concept.version} type="checkbox" required />
              Go ahead all the same
            </label>
          )}
        </Meanwhile>
      )}
      {children}
    </FormDialog>
  );
}

function isConflict(error: unknown): boolean {
  if (!(error instanceof Refused)) return false;
  return (error as Refused<{ userErrors: ErrorsFragment[] }>).payload.userErrors[0].code === "CONFLICT";
}
