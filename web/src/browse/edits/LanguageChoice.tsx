import type { ReactNode } from "react";
import type { Writing } from "../../editing/useLanguageDrafts";
import { Field } from "../../ui/forms";
import { languageName, languageTag } from "../text-names";

/** The value of the option "Another language…". No tag can be this. */
const ANOTHER = "*";

interface LanguageChoiceProps {
  /** The languages of the stored texts. */
  used: string[];
  /** The languages of the unsaved edits. */
  edited: string[];
  writing: Writing;
}

export function LanguageChoice({ used, edited, writing }: LanguageChoiceProps): ReactNode {
  const { language: value, isTyped: isAnother, replaced = [], choose, retag } = writing;
  const chosen = isAnother ? [] : [value ?? ""];
  const listed = [...new Set(["", ...used, ...edited, ...chosen])].sort();
  const others = [...new Set(used)].filter((tag) => tag !== value);
  return (
    <div>
      <div className="row">
        <Field label="Language">
          <select
            value={isAnother ? ANOTHER : value}
            onChange={({ target }) => choose(target.value === ANOTHER ? undefined : target.value)}
          >
            {listed.map((tag) => (
              <option key={tag} value={tag}>
                {languageName(tag) + (edited.includes(tag) ? ", edited" : "")}
              </option>
            ))}
            <option value={ANOTHER}>Another language…</option>
          </select>
        </Field>
        {isAnother && (
          <Field label="Its tag, such as de or pt-BR">
            <input
              autoComplete="off"
              autoCapitalize="none"
              required
              onChange={({ target }) => {
                const tag = languageTag(target.value);
                target.setCustomValidity(tag ? "" : "Give a language's tag, such as de.");
                retag(tag);
              }}
              // Enter would save, with nothing typed in that language yet.
              onKeyDown={(event) => {
                if (event.key === "Enter") event.preventDefault();
              }}
            />
          </Field>
        )}
      </div>
      <small>
        {isAnother && value !== undefined && `You are writing in ${languageName(value)}. `}
        {replaced.length > 0 && `That replaces “${replaced.join("” and “")}”. `}
        {others.length > 0 && `It also has texts in: ${others.map(languageName).join(", ")}.`}
      </small>
    </div>
  );
}
