import { type ReactNode, useEffect, useId, useRef } from "react";
import { rescueFocus } from "./focus";

interface DialogProps {
  title: string;
  /** Escape was pressed. The dialog stays until its owner removes it. */
  onEscape: () => void;
  /** The browser has closed it regardless. */
  onClose: () => void;
  children: ReactNode;
}

/** A modal dialog. When it goes, focus returns to what opened it, or to the page's heading if that has gone too. */
export function Dialog({ title, onEscape, onClose, children }: DialogProps): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  useEffect(() => {
    const opener = document.activeElement as HTMLElement | null;
    dialog.current?.showModal();
    dialog.current?.querySelector<HTMLElement>("[data-autofocus]")?.focus();
    return () => {
      opener?.focus();
      rescueFocus();
    };
  }, []);

  function handleEscape(event: { preventDefault: () => void; stopPropagation: () => void }): void {
    event.preventDefault();
    event.stopPropagation();
    onEscape();
  }
  return (
    <dialog
      ref={dialog}
      aria-labelledby={titleId}
      // A browser lets `cancel` be refused only once in a row, so the key is caught before it.
      onKeyDown={(event) => {
        if (event.key === "Escape" && !event.nativeEvent.isComposing) handleEscape(event);
      }}
      onCancel={handleEscape}
      onClose={onClose}
    >
      <div className="stack">
        <h2 id={titleId}>{title}</h2>
        {children}
      </div>
    </dialog>
  );
}
