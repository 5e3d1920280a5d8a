import { createContext, type ReactNode, type SyntheticEvent, use, useCallback, useLayoutEffect, useRef } from "react";

/** Gives the submitted value of a form's field, by its name. It is empty if there is none. */
export type ReadField = (name: string) => string;

/** Holds back the form around a field, until the function that it returns is called. */
type HoldSubmit = () => () => void;
const HoldContext = createContext<HoldSubmit | undefined>(undefined);

/** For a field that is looking something up. A submission made meanwhile waits, and goes ahead once it has its answer. */
export function useHoldSubmit(isBusy: boolean): void {
  const hold = use(HoldContext);
  useLayoutEffect(() => (isBusy ? hold?.() : undefined), [isBusy, hold]);
}

interface FormProps {
  onSubmit: (field: ReadField) => void;
  onInput?: (event: SyntheticEvent) => void;
  className?: string;
  children: ReactNode;
}

export function Form({ onSubmit, onInput, className = "stack", children }: FormProps): ReactNode {
  const form = useRef<HTMLFormElement>(null);
  // Not state, because Enter can follow the last letter sooner than a render does.
  const holdCount = useRef(0);
  const isSubmitWaiting = useRef(false);
  const hold = useCallback(() => {
    holdCount.current++;
    return () => {
      holdCount.current--;
      // Deferred until the field has shown its answer, and has marked itself as valid or not.
      queueMicrotask(() => {
        if (holdCount.current > 0 || !isSubmitWaiting.current) return;
        isSubmitWaiting.current = false;
        form.current?.requestSubmit();
      });
    };
  }, []);
  return (
    <form
      ref={form}
      className={className}
      onInput={(event) => {
        // Whoever types on has changed their mind about submitting.
        isSubmitWaiting.current = false;
        onInput?.(event);
      }}
      onSubmit={(event) => {
        event.preventDefault();
        event.stopPropagation();
        isSubmitWaiting.current = holdCount.current > 0;
        if (isSubmitWaiting.current) return;
        const values = new FormData(event.currentTarget);
        onSubmit((name) => {
          const value = (values.get(name) as string | null) ?? "";
          return value.replaceAll("\r\n", "\n");
        });
      }}
    >
      <HoldContext value={hold}>{children}</HoldContext>
    </form>
  );
}

export function Field({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    <label className="field">
      <span>{label}</span>
      {children}
    </label>
  );
}

export interface Option {
  value: string;
  label: string;
  hint?: string;
}

interface RadioGroupProps {
  name: string;
  label: string;
  options: Option[];
  initial?: string;
}

/** Radio buttons for the form field `name`. With no `initial` value, the form is not submitted until one is chosen. */
export function RadioGroup({ name, label, options, initial }: RadioGroupProps): ReactNode {
  return (
    <fieldset className="options">
      <legend>{label}</legend>
      {options.map(({ value, label, hint }) => (
        <label key={value}>
          <input type="radio" name={name} value={value} defaultChecked={value === initial} required />
          <span className="grow">
            {label} {hint && <small>{hint}</small>}
          </span>
        </label>
      ))}
    </fieldset>
  );
}
