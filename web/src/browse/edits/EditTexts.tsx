import { type ReactNode, useState } from "react";
import { SetConceptTextsDocument } from "../../api/generated/graphql";
import { commitUndoable } from "../../ui/UndoNotice";
import { EditDialog } from "./EditDialog";
import { LanguageChoice } from "./LanguageChoice";
import {
  areSame,
  clashes,
  type Draft,
  hasLanguage,
  isChange,
  isIn,
  type Slot,
  slotOf,
  valuesIn,
  withDrafts,
} from "./text-drafts";
import { TextFields } from "./TextFields";
import { TheirTexts } from "./TheirTexts";
import type { Edit } from "./useEdit";

/** Edits a concept's texts one language at a time, and saves all languages as one change. */
export function EditTexts({ edit, language: firstLanguage }: { edit: Edit; language?: string }): ReactNode {
  const { opened, concept } = edit;
  const { texts } = concept;
  const [language, setLanguage] = useState<string | undefined>(firstLanguage ?? opened.labelLanguage ?? "");
  const [allDrafts, setDrafts] = useState<Draft[]>([]);
  // A draft that changes nothing gives way to what someone else has written there.
  const drafts = allDrafts.filter((draft) => isChange(draft) || areSame(draft.from, valuesIn(texts, draft)));

  const draftOf = (slot: Slot): Draft => {
    const stored = valuesIn(texts, slot);
    return drafts.find((draft) => isIn(slot, draft)) ?? { ...slot, from: stored, values: stored };
  };
  const keep = (draft: Draft): void => setDrafts([...drafts.filter((other) => !isIn(draft, other)), draft]);

  return (
    <EditDialog
      edit={edit}
      title={`Labels and notes of “${opened.label}”`}
      verb="Save"
      hasWork={drafts.some(isChange)}
      disabled={drafts.some((draft) => clashes(draft, texts))}
      submit={(base) =>
        commitUndoable(SetConceptTextsDocument, { input: { ...base, texts: withDrafts(texts, drafts) } })
      }
      reconciliation={<TheirTexts edit={edit} drafts={drafts} onSettled={keep} />}
    >
      <LanguageChoice
        used={texts.filter(({ kind }) => hasLanguage(kind)).map((text) => text.language ?? "")}
        edited={drafts.filter((draft) => isChange(draft) && hasLanguage(draft.kind)).map((draft) => draft.language)}
        value={language}
        onChange={setLanguage}
      />
      {language !== undefined && (
        <TextFields
          key={language}
          language={language}
          valuesOf={(kind) => draftOf(slotOf(kind, language)).values}
          onChange={(kind, values) => keep({ ...draftOf(slotOf(kind, language)), values })}
        />
      )}
    </EditDialog>
  );
}
