import type { ReactNode } from "react";
import { SetConceptTextsDocument, type TextKind } from "../../api/generated/graphql";
import { type KindWords, TheirChanges } from "../../editing/TheirChanges";
import { useLanguageDrafts } from "../../editing/useLanguageDrafts";
import { commitUndoable } from "../../ui/UndoNotice";
import { kindName } from "../text-names";
import { EditDialog } from "./EditDialog";
import { LanguageChoice } from "./LanguageChoice";
import { hasLanguage, slotOf, withDrafts } from "./text-drafts";
import { TextFields } from "./TextFields";
import type { Edit } from "./useEdit";

const isList = (kind: TextKind): boolean => kind !== "PREFERRED_LABEL" && kind !== "DEFINITION";

function describe(kind: TextKind): KindWords {
  return { title: kindName(kind), isList: isList(kind) };
}

/** Edits a concept's texts one language at a time, and saves all languages as one change. */
export function EditTexts({ edit, language: firstLanguage }: { edit: Edit; language?: string }): ReactNode {
  const { opened, concept } = edit;
  const { texts } = concept;
  const [drafts, writing] = useLanguageDrafts(texts, firstLanguage ?? opened.labelLanguage ?? "", isList);
  const { language } = writing;

  return (
    <EditDialog
      edit={edit}
      title={`Labels and notes of “${opened.label}”`}
      verb="Save"
      hasWork={drafts.changes.length > 0}
      disabled={drafts.hasClash}
      submit={(base) =>
        commitUndoable(SetConceptTextsDocument, { input: { ...base, texts: withDrafts(texts, drafts.changes) } })
      }
      reconciliation={<TheirChanges drafts={drafts} describe={describe} />}
    >
      <LanguageChoice
        used={texts.filter(({ kind }) => hasLanguage(kind)).map((text) => text.language ?? "")}
        edited={drafts.changes.filter(({ kind }) => hasLanguage(kind)).map((draft) => draft.language)}
        writing={writing}
      />
      {language !== undefined && (
        <TextFields
          key={language}
          language={language}
          valuesOf={(kind) => drafts.valuesOf(slotOf(kind, language))}
          onChange={(kind, values) => drafts.set(slotOf(kind, language), values)}
        />
      )}
    </EditDialog>
  );
}
