import { type ReactNode, useEffect, useId, useRef } from "react";
import { useAction } from "../api/actions";
import { Failure } from "./states";

export type Fields = (name: string) => string;

export function Form({
  onSubmit,
  className = "stack",
  children,
}: {
  onSubmit: (field: Fields) => void;
  className?: string;
  children: ReactNode;
}): ReactNode {
  return (
    <form
      className={className}
      onSubmit={(event) => {
        event.preventDefault();
        const values = new FormData(event.currentTarget);
        onSubmit((name) => ((values.get(name) as string | null) ?? "").replaceAll("\r\n", "\n"));
      }}
    >
      {children}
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

function Dialog({ title, onClose, children }: { title: string; onClose: () => void; children: ReactNode }): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  useEffect(() => {
    const opener = document.activeElement as HTMLElement | null;
    dialog.current?.showModal();
    return () => opener?.focus();
  }, []);
  return (
    <dialog ref={dialog} aria-labelledby={titleId} onClose={onClose}>
      <div className="stack">
        <h2 id={titleId}>{title}</h2>
        {children}
      </div>
    </dialog>
  );
}

interface FormDialogProps {
  title: string;
  verb: string;
  disabled?: boolean;
  submit: (field: Fields) => Promise<unknown>;
  onClose: () => void;
  children: ReactNode;
}

/** Closes once `submit` has succeeded. If that fails, it shows why and keeps what was typed. */
export function FormDialog({ title, verb, disabled = false, submit, onClose, children }: FormDialogProps): ReactNode {
  const { run, busy, error } = useAction();
  return (
    <Dialog title={title} onClose={onClose}>
      <Form onSubmit={(field) => run(() => submit(field).then(onClose))}>
        {children}
        <Failure error={error} />
        <div className="row end">
          <button type="button" onClick={onClose}>
            Cancel
          </button>
          <button className="primary" disabled={busy || disabled}>
            {verb}
          </button>
        </div>
      </Form>
    </Dialog>
  );
}
