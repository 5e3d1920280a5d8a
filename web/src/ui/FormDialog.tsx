import { type ReactNode, type SyntheticEvent, useEffect, useRef, useState } from "react";
import { flushSync } from "react-dom";
import { NavigationType } from "react-router";
import { useAction } from "../api/actions";
import { Dialog } from "./Dialog";
import { Form, type ReadField } from "./forms";
import { Failure, Loading } from "./states";
import { useUnsavedWork } from "./useUnsavedWork";

/** Only typing in these counts as work to lose. Searches, keys and choices are quickly made again. */
const TEXT_BOXES = "textarea, input:not([type]), input[type=text]";

const focusInPlace = (button: HTMLElement | null): void => button?.focus({ preventScroll: true });

export interface FormDialogProps {
  title: string;
  /** The label of the button that submits. */
  verb: string;
  disabled?: boolean;
  /** Shows the verb as one that destroys something. */
  danger?: boolean;
  /** Whether closing would lose work. By default it would, once text has been typed. */
  hasWork?: boolean;
  submit: (field: ReadField) => Promise<unknown>;
  onClose: () => void;
  children: ReactNode;
}

/** Closes once `submit` has succeeded. If that fails, it shows why and keeps what was typed. Escape asks before it discards. */
export function FormDialog(props: FormDialogProps): ReactNode {
  const { title, verb, disabled = false, danger = false, submit, onClose, children } = props;
  const { run, busy, error } = useAction();
  const [hasTyped, setHasTyped] = useState(false);
  const hasWork = props.hasWork ?? hasTyped;
  /** Set while the dialog asks whether to discard: what had the focus before. */
  const [focusBeforeQuestion, setFocusBeforeQuestion] = useState<HTMLElement>();

  // A `submit` may go on to the page of what it has saved.
  useUnsavedWork(hasWork, ({ historyAction }) => !busy || historyAction === NavigationType.Pop);

  // The fields are locked during a save, since the dialog then closes, and what was typed meanwhile would go with it.
  const verbButton = useRef<HTMLButtonElement>(null);
  const focusBeforeSave = useRef<HTMLElement>(null);
  useEffect(() => {
    if (!busy && document.activeElement === verbButton.current) focusBeforeSave.current?.focus();
  }, [busy]);

  function resume(): void {
    // What had the focus may be hidden until the question has gone.
    flushSync(() => setFocusBeforeQuestion(undefined));
    focusBeforeQuestion?.focus();
  }
  function onEscape(): void {
    if (focusBeforeQuestion) resume();
    else if (hasWork) setFocusBeforeQuestion(document.activeElement as HTMLElement);
    else onClose();
  }
  function onInput({ target }: SyntheticEvent): void {
    if ((target as Element).matches(TEXT_BOXES)) setHasTyped(true);
    setFocusBeforeQuestion(undefined);
  }
  function onSubmit(field: ReadField): void {
    if (busy || disabled) return;
    focusBeforeSave.current = document.activeElement as HTMLElement;
    focusInPlace(verbButton.current);
    run(() => submit(field).then(onClose));
  }

  return (
    <Dialog title={title} onEscape={onEscape} onClose={onClose}>
      <Form onInput={onInput} onSubmit={onSubmit}>
        <fieldset role="none" className="lockable" disabled={busy}>
          {children}
        </fieldset>
        <div className="stack verbs">
          <Failure error={error} />
          {focusBeforeQuestion && (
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
          <div className="row end" hidden={Boolean(focusBeforeQuestion)}>
            {busy && <Loading>Saving…</Loading>}
            <button type="button" onClick={onClose}>
              Cancel
            </button>
            {/* While busy it is only marked as disabled, since a disabled button would drop the focus. */}
            <button
              ref={verbButton}
              className={danger ? "primary danger" : "primary"}
              disabled={disabled}
              aria-disabled={busy}
            >
              {verb}
            </button>
          </div>
        </div>
      </Form>
    </Dialog>
  );
}
