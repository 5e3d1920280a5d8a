// A link that opens a concept's page with the editor of its texts.
import { use, useEffect } from "react";
import { useSearchParams } from "react-router";
import { useAccess } from "../../api/access";
import type { ConceptDetailsFragment } from "../../api/generated/graphql";
import { StartEdit } from "./ConceptEdits";

/** Its value is the language to write in. Empty, it stands for that of the concept's label. */
const PARAMETER = "write";

export function textEditorPage(conceptId: string, language?: string | null): string {
  return `browse/${conceptId}?${PARAMETER}=${encodeURIComponent(language ?? "")}`;
}

/** Opens the editor if the URL asks for it, once `concept` has been read. */
export function useLinkedEditor(concept?: ConceptDetailsFragment): void {
  const start = use(StartEdit);
  const { canEdit } = useAccess();
  const [params, setParams] = useSearchParams();
  const language = params.get(PARAMETER);
  useEffect(() => {
    if (language === null || !concept || concept.deprecated || !canEdit) return;
    start({ name: "Edit labels and notes", concept, language: language || undefined });
    // Clear the URL, or the editor would open again after each save.
    setParams({}, { replace: true });
  }, [language, concept, canEdit, start, setParams]);
}
