import type { ReactNode } from "react";
import { Refused } from "../../api/failures";
import type { SeenConceptInput, SelectedConceptFragment, SelectedFragment } from "../../api/generated/graphql";
import { nameOf, namesOf } from "../../ui/concepts";
import { counted } from "../../ui/format";
import { FormDialog, type FormDialogProps } from "../../ui/FormDialog";
import type { ReadField } from "../../ui/forms";

/** An edit of the selected concepts, from the moment that its dialog opens. */
export interface SeveralEdit {
  /** The concepts as they were then. */
  opened: SelectedFragment;
  /** The concepts as the dialog shows them. Only `readAgain` changes them. */
  seen: SelectedFragment;
  readAgain: () => Promise<void>;
  /** Ends the selection, once the edit is made. */
  finish: () => void;
  close: () => void;
}

/** Without those that have been deleted or deprecated since they were selected. */
export function conceptsOf({ conceptsByKeys }: SelectedFragment): SelectedConceptFragment[] {
  return conceptsByKeys.flatMap((concept) => (concept && !concept.deprecated ? [concept] : []));
}

interface SeveralDialogProps extends Pick<FormDialogProps, "verb" | "disabled" | "children"> {
  edit: SeveralEdit;
  /** The start of the title, which the number of concepts ends. */
  action: string;
  /** What else to say of each concept. */
  detailOf?: (concept: SelectedConceptFragment) => string;
  submit: (concepts: SeenConceptInput[], field: ReadField) => Promise<unknown>;
}

/** Lists the concepts, and sends the versions that it shows. If those are refused, it shows the present ones, and asks. */
export function SeveralDialog(props: SeveralDialogProps): ReactNode {
  const { edit, action, verb, disabled, detailOf, submit, children } = props;
  const concepts = conceptsOf(edit.seen);
  const goneCount = edit.seen.conceptsByKeys.length - concepts.length;
  const openedVersions = new Map(conceptsOf(edit.opened).map(({ id, version }) => [id, version]));

  async function save(field: ReadField): Promise<void> {
    try {
      await submit(
        concepts.map(({ id, version }) => ({ conceptId: id, version })),
        field,
      );
    } catch (error) {
      if (error instanceof Refused) await edit.readAgain();
      throw error;
    }
    edit.finish();
  }

  return (
    <FormDialog
      title={`${action} ${counted(concepts.length, "concept")}`}
      verb={verb}
      disabled={disabled || concepts.length === 0}
      submit={save}
      onClose={edit.close}
    >
      <ul className="selected" aria-label="The concepts" tabIndex={0}>
        {concepts.map((concept) => (
          <li key={concept.id}>
            {nameOf(concept)}{" "}
            {concept.version !== openedVersions.get(concept.id) && <span className="badge warn">changed</span>}
            <small>
              {concept.parents.nodes.length > 0 ? `Under ${namesOf(concept.parents.nodes)}.` : "A root."}{" "}
              {detailOf?.(concept)}
            </small>
          </li>
        ))}
      </ul>
      {goneCount > 0 && <p className="notice">Left out: {counted(goneCount, "concept")} no longer in use.</p>}
      {edit.seen.revision !== edit.opened.revision && (
        <div className="notice">
          <p>The graph was changed while you were editing. The list shows the concepts as they are now.</p>
          <label className="check">
            {/* The key unticks it at each further change. */}
            <input key={edit.seen.revision} type="checkbox" required />
            Go ahead all the same
          </label>
        </div>
      )}
      {children}
    </FormDialog>
  );
}
