import type { ReactNode } from "react";
import { useAccess } from "../api/access";
import { useLanguageModel } from "./useLanguageModel";

interface AskProps {
  checked: boolean;
  onChange: (checked: boolean) => void;
  hint?: string;
}

/** A tick box, which is there only for an editor, and where the graph can use a language model. */
export function AskLanguageModel({ checked, onChange, hint }: AskProps): ReactNode {
  const { canEdit } = useAccess();
  const languageModel = useLanguageModel();
  if (!canEdit || !languageModel?.isEnabled) return null;
  return (
    <label className="check">
      <input type="checkbox" checked={checked} onChange={({ target }) => onChange(target.checked)} />
      Ask the language model {hint && <small>{hint}</small>}
    </label>
  );
}
