import { type InputHTMLAttributes, type ReactNode, useState } from "react";

interface DropdownProps {
  /** By value: its name for people. */
  choices: Record<string, string>;
  value?: string | null;
  onChoose: (value: string) => void;
  "aria-label"?: string;
}

/** It also offers a value that the server chose and the list lacks. */
export function Dropdown({ choices, value, onChoose, ...props }: DropdownProps): ReactNode {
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

type DeferredInputProps = InputHTMLAttributes<HTMLInputElement> & { value: string; onDone: (value: string) => void };

/** It reports only on Enter or on leaving, since each report uploads the file again. */
export function DeferredInput({ value, onDone, ...props }: DeferredInputProps): ReactNode {
  const [typed, setTyped] = useState<string>();
  function finish(isValid: boolean): void {
    if (isValid && typed !== undefined && typed.trim() !== value) onDone(typed.trim());
    setTyped(undefined);
  }
  return (
    <input
      {...props}
      value={typed ?? value}
      onChange={({ target }) => setTyped(target.value)}
      onBlur={({ currentTarget }) => finish(currentTarget.checkValidity())}
      onKeyDown={({ key, currentTarget }) => {
        if (key === "Enter" && currentTarget.reportValidity()) finish(true);
      }}
    />
  );
}
