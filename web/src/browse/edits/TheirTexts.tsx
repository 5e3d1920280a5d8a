import type { MouseEvent, ReactNode } from "react";
import { focusAround } from "../../ui/focus";
import { kindName, languageName } from "../text-names";
import { changedSlots, clashes, combined, isInSlot, type TextDraft, valuesIn, withoutBlanks } from "./text-drafts";
import type { Edit } from "./useEdit";

interface TheirTextsProps {
  edit: Edit;
  drafts: TextDraft[];
  /** Gets the draft that ends a clash. */
  onSettled: (draft: TextDraft) => void;
}

/** The texts that others have changed, with a choice wherever they are the ones being edited. */
export function TheirTexts({ edit: { opened, concept }, drafts, onSettled }: TheirTextsProps): ReactNode {
  const clashing = drafts.filter((draft) => clashes(draft, concept.texts));
  const changed = changedSlots(opened.texts, concept.texts);
  const slots = [...changed, ...clashing.filter((draft) => !changed.some((slot) => isInSlot(slot, draft)))];
  return (
    <>
      <ul className="their-texts">
        {slots.map((slot) => {
          const theirs = valuesIn(concept.texts, slot);
          const clash = clashing.find((draft) => isInSlot(slot, draft));
          return (
            <li key={`${slot.kind} ${slot.language}`}>
              <strong>
                {kindName(slot.kind)}
                {slot.language && ` in ${languageName(slot.language)}`}
              </strong>
              <dl className="texts">
                <Values term="Before" values={clash?.original ?? valuesIn(opened.texts, slot)} />
                <Values term="Theirs" values={theirs} />
                {clash && <Values term="Yours" values={withoutBlanks(clash.values)} />}
              </dl>
              {clash && <ClashButtons draft={clash} theirs={theirs} onSettled={onSettled} />}
            </li>
          );
        })}
      </ul>
      <p>
        {clashing.length > 0
          ? "Choose which to keep before you save."
          : "Save writes the texts as they now stand in this form, and leaves the rest as it is."}
      </p>
    </>
  );
}

function Values({ term, values }: { term: string; values: string[] }): ReactNode {
  return (
    <>
      <dt>{term}</dt>
      <dd>{values.length > 0 ? values.join("\n") : <em>nothing</em>}</dd>
    </>
  );
}

function ClashButtons(props: { draft: TextDraft; theirs: string[] } & Pick<TheirTextsProps, "onSettled">): ReactNode {
  const { draft, theirs, onSettled } = props;
  const hasRoomForBoth = draft.kind !== "PREFERRED_LABEL" && draft.kind !== "DEFINITION";
  const settle = (values: string[]) => (event: MouseEvent) => {
    focusAround(event.currentTarget);
    onSettled({ ...draft, original: theirs, values });
  };
  return (
    <div className="row">
      <button type="button" onClick={settle(draft.values)}>
        Keep mine
      </button>
      <button type="button" onClick={settle(theirs)}>
        Take theirs
      </button>
      {hasRoomForBoth && (
        <button type="button" onClick={settle(combined(draft, theirs))}>
          Keep both
        </button>
      )}
    </div>
  );
}
