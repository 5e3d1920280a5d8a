import type { ReactNode } from "react";
import { useLocation, useNavigate } from "react-router";
import { Refused } from "../../api/failures";
import type { ErrorsFragment } from "../../api/generated/graphql";
import { graphPath, useGraphKey } from "../../api/routes";
import { FormDialog, type FormDialogProps } from "../../ui/FormDialog";
import { type ReadField } from "../../ui/forms";
import { Fate, Meanwhile } from "./Meanwhile";
import type { Edit } from "./useEdit";

const CONFLICT_MESSAGE =
  "Nothing was saved, because the concept had just been changed. Read what changed, and try again.";

/** The concept and the version on the screen. The server refuses an edit that is based on an older version. */
export interface EditBase {
  conceptId: string;
  version: number;
}

interface EditDialogProps extends Omit<FormDialogProps, "submit" | "onClose"> {
  edit: Edit;
  submit: (base: EditBase, field: ReadField) => Promise<unknown>;
  /** The id of the concept to show afterwards, if that is not the edited one. Empty for none. */
  nextConceptId?: (field: ReadField) => string;
  /** How to reconcile the edit with other people's. By default its user must agree to go ahead. */
  reconciliation?: ReactNode;
}

/** A dialog that edits a concept, and shows what other people do to that concept while it is open. */
export function EditDialog({
  edit,
  submit,
  nextConceptId,
  reconciliation,
  children,
  ...props
}: EditDialogProps): ReactNode {
  const { opened, concept, fate } = edit;
  const graph = useGraphKey();
  const navigate = useNavigate();
  const { search } = useLocation();

  async function save(field: ReadField): Promise<void> {
    edit.setSaving(true);
    try {
      await submit({ conceptId: concept.id, version: concept.version }, field);
    } catch (error) {
      edit.setSaving(false);
      throw isConflict(error) ? new Error(CONFLICT_MESSAGE) : error;
    }
    if (nextConceptId) {
      await navigate(graphPath(graph, `browse/${nextConceptId(field)}`));
    } else {
      // Visiting the same page again makes the tree follow the concept to its new place.
      await navigate(graphPath(graph, `browse/${concept.id}${search}`), { replace: true });
    }
  }

  return (
    <FormDialog {...props} disabled={props.disabled || Boolean(fate)} submit={save} onClose={edit.close}>
      <Fate edit={edit} />
      {!fate && concept.version !== opened.version && (
        <Meanwhile edit={edit} title="This concept was changed while you were editing">
          {reconciliation ?? (
            <label className="check">
              {/* The key unticks it at each further change. */}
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
