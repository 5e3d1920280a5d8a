import type { ReactNode } from "react";
import { useBlocker } from "react-router";
import { Dialog } from "./Dialog";
import { losesWork } from "./useUnsavedWork";

/** Asks on behalf of every `useUnsavedWork`, since the router allows only one blocker. */
export function LeavingQuestion(): ReactNode {
  const blocker = useBlocker(losesWork);
  if (blocker.state !== "blocked") return null;
  const stay = (): void => blocker.reset();
  return (
    <Dialog title="Leave without saving?" onEscape={stay} onClose={stay}>
      <p>Some of your work here is not saved yet, and may be lost if you leave.</p>
      <div className="row end verbs">
        <button onClick={stay}>Stay</button>
        <button className="danger" onClick={() => blocker.proceed()}>
          Leave
        </button>
      </div>
    </Dialog>
  );
}
