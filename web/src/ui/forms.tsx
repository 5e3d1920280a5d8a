import {
  createContext,
  type ReactNode,
  type SyntheticEvent,
  use,
  useCallback,
  useEffect,
  useLayoutEffect,
  useRef,
  useState,
} from "react";
import { flushSync } from "react-dom";
import { useAction } from "../api/actions";
import { Dialog } from "./Dialog";
import { Failure } from "./states";

export type Fields = (name: string) => string;

/** Makes the form around a field wait, until the returned function is called. */
const Hold = createContext<(() => () => void) | undefined>(undefined);

/** For a field that is looking something up. A submission made meanwhile waits, and goes ahead once it has its answer. */
export function useHoldSubmit(isBusy: boolean): void {
  const hold = use(Hold);
  useLayoutEffect(() => (isBusy ? hold?.() : undefined), [isBusy, hold]);
}

interface FormProps {
  onSubmit: (field: Fields) => void;
  onInput?: (event: SyntheticEvent) => void;
  className?: string;
  children: ReactNode;
}

export function Form({ onSubmit, onInput, className = "stack", children }: FormProps): ReactNode {
  const form = useRef<HTMLFormElement>(null);
  // Not state, because Enter can follow the last letter sooner than a render does.
  const holds = useRef(0);
  const isHeld = useRef(false);
  const hold = useCallback(() => {
    holds.current++;
    return () => {
      holds.current--;
      // Once the field has shown its answer, and has said whether that will do.
      queueMicrotask(() => {
        if (holds.current > 0 || !isHeld.current) return;
        isHeld.current = false;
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
        isHeld.current = false;
        onInput?.(event);
      }}
      onSubmit={(event) => {
        event.preventDefault();
        event.stopPropagation();
        isHeld.current = holds.current > 0;
        if (isHeld.current) return;
        const values = new FormData(event.currentTarget);
        onSubmit((name) => ((values.get(name) as string | null) ?? "").replaceAll("\r\n", "\n"));
      }}
    >
      <Hold value={hold}>{children}</Hold>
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

/** Radio buttons for the form field `name`. With no `initial` value, the form is not submitted until one is chosen. */
export function Choice({
  name,
  label,
  options,
  initial,
}: {
  name: string;
  label: string;
  options: Option[];
  initial?: string;
}): ReactNode {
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

/** Searches, keys and choices are quickly made again. Text that was written is not. */
const WRITTEN = "textarea, input:not([type]), input[type=text]";

const focusInPlace = (button: HTMLElement | null): void => button?.focus({ preventScroll: true });

export interface FormDialogProps {
  title: string;
  verb: string;
  disabled?: boolean;
  /** Shows the verb as one that destroys something. */
  danger?: boolean;
  /** Whether closing would lose work. By default it would, once text has been typed. */
  hasWork?: boolean;
  submit: (field: Fields) => Promise<unknown>;
  onClose: () => void;
  children: ReactNode;
}

/** Closes once `submit` has succeeded. If that fails, it shows why and keeps what was typed. Escape asks before it discards. */
export function FormDialog(props: FormDialogProps): ReactNode {
  const { title, verb, disabled = false, danger = false, submit, onClose, children } = props;
  const { run, busy, error } = useAction();
  const [hasTyped, setTyped] = useState(false);
  const hasWork = props.hasWork ?? hasTyped;
  /** Set while the dialog asks whether to discard: what had the focus before. */
  const [interrupted, setInterrupted] = useState<HTMLElement>();

  useEffect(() => {
    if (!hasWork) return;
    const ask = (event: Event): void => event.preventDefault();
    addEventListener("beforeunload", ask);
    return () => removeEventListener("beforeunload", ask);
  }, [hasWork]);

  function resume(): void {
    // What had the focus may be hidden until the question has gone.
    flushSync(() => setInterrupted(undefined));
    interrupted?.focus();
  }
  function onEscape(): void {
    if (interrupted) resume();
    else if (hasWork) setInterrupted(document.activeElement as HTMLElement);
    else onClose();
  }
  function onInput({ target }: SyntheticEvent): void {
    if ((target as Element).matches(WRITTEN)) setTyped(true);
    setInterrupted(undefined);
  }

  return (
    <Dialog title={title} onEscape={onEscape} onClose={onClose}>
      <Form onInput={onInput} onSubmit={(field) => busy || disabled || run(() => submit(field).then(onClose))}>
        {children}
        <div className="stack verbs">
          <Failure error={error} />
          {interrupted && (
            <div role="alert" className="row end notice">
              <span className="grow">Discard what you typed?</span>
              <button type="button" ref={focusInPlace} onClick={resume}>
                Keep editing
              </button>
              <button type="button" className="danger" onClick={onClose}>
                Discard
              </button>
            </div>
          )}
          <div className="row end" hidden={Boolean(interrupted)}>
            <button type="button" onClick={onClose}>
              Cancel
            </button>
            {/* While busy it is only marked as disabled, since a disabled button would drop the focus. */}
            <button className={danger ? "primary danger" : "primary"} disabled={disabled} aria-disabled={busy}>
              {verb}
            </button>
          </div>
        </div>
      </Form>
    </Dialog>
  );
}
