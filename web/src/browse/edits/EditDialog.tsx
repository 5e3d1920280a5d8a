import type { ReactNode } from "react";
import { useLocation, useNavigate } from "react-router";
import { graphPath, useGraphKey } from "../../api/routes";
import { GoAhead } from "../../editing/MeanwhileNotice";
import { FormDialog, type FormDialogProps } from "../../ui/FormDialog";
import { type ReadField } from "../../ui/forms";
import { Fate, Meanwhile } from "./Meanwhile";
import type { Edit } from "./useEdit";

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
    await edit.save(() => submit({ conceptId: concept.id, version: concept.version }, field));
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
          {reconciliation ?? <GoAhead key={concept.version} />}
        </Meanwhile>
      )}
      {children}
    </FormDialog>
  );
}
