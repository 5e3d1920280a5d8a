import { type InputHTMLAttributes, type ReactNode, useState } from "react";

interface ChoiceProps {
  /** By value: its name for people. */
  choices: Record<string, string>;
  value?: string | null;
  onChoose: (value: string) => void;
  "aria-label"?: string;
}

/** It also offers a value that the server chose and the list lacks. */
export function Choice({ choices, value, onChoose, ...props }: ChoiceProps): ReactNode {
  const isListed = Object.hasOwn(choices, value ?? "");
  return (
    <select {...props} value={value ?? ""} onChange={({ target }) => onChoose(target.value)}>
      {!isListed && <option value={value ?? ""}>{value ?? "Automatic"}</option>}
      {Object.entries(choices).map(([choice, title]) => (
        <option key={choice} value={choice}>
          {title}
        </option>
      ))}
    </select>
  );
}

type TypedProps = InputHTMLAttributes<HTMLInputElement> & { value: string; onDone: (value: string) => void };

/** It reports only on Enter or on leaving, since each report uploads the file again. */
export function TypedChoice({ value, onDone, ...props }: TypedProps): ReactNode {
  const [draft, setDraft] = useState<string>();
  function finish(isValid: boolean): void {
    if (isValid && draft !== undefined && draft.trim() !== value) onDone(draft.trim());
    setDraft(undefined);
  }
  return (
    <input
      {...props}
      value={draft ?? value}
      onChange={({ target }) => setDraft(target.value)}
      onBlur={({ currentTarget }) => finish(currentTarget.checkValidity())}
      onKeyDown={({ key, currentTarget }) => key === "Enter" && currentTarget.reportValidity() && finish(true)}
    />
  );
}
