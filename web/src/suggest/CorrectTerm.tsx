import { type ReactNode, useState } from "react";
import { accepted, mutate } from "../api/actions";
import { refresh } from "../api/client";
import {
  MoveProposedTermDocument,
  type ProposedTermFragment,
  RenameProposedTermDocument,
} from "../api/generated/graphql";
import { correctLabel, useCorrectedLabels } from "../review/corrections";
import { type Decided, type Decision, submit } from "../review/line";
import { ConceptPicker, picked } from "../ui/ConceptPicker";
import { FormDialog } from "../ui/FormDialog";
import { Field, type ReadField } from "../ui/forms";

interface CorrectionProps {
  /** The term, and then those under it. */
  branch: ProposedTermFragment[];
  onClose: () => void;
}

function renaming(term: ProposedTermFragment, label: string): Decision {
  async function send(): Promise<Decided> {
    const result = accepted(await mutate(RenameProposedTermDocument, { input: { id: term.id, label } }));
    correctLabel(term, undefined);
    return result;
  }
  return { words: `renaming “${term.label}”`, send };
}

/** The term as the tree shows it, and the means to correct it. */
function useCorrection(branch: ProposedTermFragment[]): { label: string; save: (decision: Decision) => Promise<void> } {
  const correctionOf = useCorrectedLabels();
  const [label] = useState(correctionOf(branch[0]) ?? branch[0].label);
  async function save(decision: Decision): Promise<void> {
    // The branch is about to get new ids, which would lose the labels that were corrected in the queue.
    for (const term of branch) {
      const corrected = correctionOf(term);
      if (corrected) await submit(renaming(term, corrected));
    }
    await submit(decision);
    await refresh();
  }
  return { label, save };
}

export function RenameTerm({ branch, onClose }: CorrectionProps): ReactNode {
  const { label, save } = useCorrection(branch);
  const rename = (field: ReadField): Promise<void> => save(renaming(branch[0], field("label")));
  return (
    <FormDialog title={`Rename “${label}”`} verb="Rename" submit={rename} onClose={onClose}>
      <Field label="Label">
        <input name="label" required defaultValue={label} onFocus={({ target }) => target.select()} />
      </Field>
    </FormDialog>
  );
}

function withPlace({ label, termPath, path }: ProposedTermFragment): string {
  const parent = termPath.at(-1) ?? path.at(-1)?.label;
  return parent ? `${label}, under ${parent}` : `${label}, at the top`;
}

const PLACES = { term: "Under another term", concept: "Under a concept of the graph", top: "At the top" };
type Place = keyof typeof PLACES;

interface MoveTermProps extends CorrectionProps {
  /** All of the tree. */
  terms: ProposedTermFragment[];
}

export function MoveTerm({ branch, terms, onClose }: MoveTermProps): ReactNode {
  const { label, save } = useCorrection(branch);
  // The list stays as it was shown. The server refuses a term that has been moved or decided since.
  const [parents] = useState(terms.filter(({ id, concept }) => !concept && !branch.some((own) => own.id === id)));
  const [place, setPlace] = useState<Place>(parents.length > 0 ? "term" : "concept");
  async function move(field: ReadField): Promise<void> {
    const parentId = place === "concept" ? picked(field("parent")) : undefined;
    const parentTermId = place === "term" ? field("term") : undefined;
    const input = { id: branch[0].id, parentId, parentTermId };
    await save({ words: `moving “${label}”`, send: () => mutate(MoveProposedTermDocument, { input }).then(accepted) });
  }
  return (
    <FormDialog title={`Move “${label}”`} verb="Move" submit={move} onClose={onClose}>
      <Field label="Where">
        <select value={place} onChange={({ target }) => setPlace(target.value as Place)}>
          {Object.entries(PLACES).map(([value, title]) => (
            <option key={value} value={value}>
              {title}
            </option>
          ))}
        </select>
      </Field>
      {place === "term" && (
        <Field label="Parent term">
          <select name="term" required>
            <option value="">Choose a term</option>
            {parents
              .toSorted((one, other) => one.label.localeCompare(other.label))
              .map((parent) => (
                <option key={parent.id} value={parent.id}>
                  {withPlace(parent)}
                </option>
              ))}
          </select>
        </Field>
      )}
      {place === "concept" && <ConceptPicker name="parent" label="Parent" />}
      <p className="muted">The terms under it go along, and its other answers are dropped. Nothing is approved yet.</p>
    </FormDialog>
  );
}
