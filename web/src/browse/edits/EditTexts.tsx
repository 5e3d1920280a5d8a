import { type ReactNode, useState } from "react";
import { SetConceptTextsDocument } from "../../api/generated/graphql";
import { commitUndoable } from "../../ui/UndoNotice";
import { EditDialog } from "./EditDialog";
import { LanguageChoice } from "./LanguageChoice";
import {
  areSame,
  clashes,
  hasLanguage,
  isChange,
  isInSlot,
  type Slot,
  slotOf,
  type TextDraft,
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
  const [allDrafts, setDrafts] = useState<TextDraft[]>([]);
  // A draft that changes nothing gives way to what someone else has written there.
  const drafts = allDrafts.filter((draft) => isChange(draft) || areSame(draft.original, valuesIn(texts, draft)));

  const draftOf = (slot: Slot): TextDraft => {
    const stored = valuesIn(texts, slot);
    return drafts.find((draft) => isInSlot(slot, draft)) ?? { ...slot, original: stored, values: stored };
  };
  const putDraft = (draft: TextDraft): void => setDrafts([...drafts.filter((other) => !isInSlot(draft, other)), draft]);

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
      reconciliation={<TheirTexts edit={edit} drafts={drafts} onSettled={putDraft} />}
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
          onChange={(kind, values) => putDraft({ ...draftOf(slotOf(kind, language)), values })}
        />
      )}
    </EditDialog>
  );
}
