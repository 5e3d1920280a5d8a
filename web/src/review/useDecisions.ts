import { useRef, useState } from "react";
import { commit } from "../api/actions";
import { UndoDocument } from "../api/generated/graphql";

export type Send = () => Promise<{ change?: { id: string } | null }>;

interface Decisions {
  /** On their way to the server. They leave the list at once, so that the next key acts on the next row. */
  sending: string[];
  error?: Error;
  canUndo: boolean;
  decide: (id: string, send: Send) => void;
  remember: (changeId?: string) => void;
  undo: () => void;
}

/** One reviewer's decisions, sent in the order that they were made, and undone in the reverse. */
export function useDecisions(): Decisions {
  const [sending, setSending] = useState<string[]>([]);
  const [error, setError] = useState<Error>();
  const [canUndo, setCanUndo] = useState(false);
  const line = useRef({ last: Promise.resolve(), changeIds: [] as string[] });

  function enqueue(work: () => Promise<void>): void {
    setError(undefined);
    line.current.last = line.current.last.then(work).catch((failure: unknown) => setError(failure as Error));
  }
  function remember(changeId?: string): void {
    if (changeId) setCanUndo(line.current.changeIds.push(changeId) > 0);
  }
  function decide(id: string, send: Send): void {
    setSending((ids) => [...ids, id]);
    enqueue(() =>
      send()
        .then(({ change }) => remember(change?.id))
        .finally(() => setSending((ids) => ids.filter((other) => other !== id))),
    );
  }
  function undo(): void {
    enqueue(async () => {
      const id = line.current.changeIds.pop();
      setCanUndo(line.current.changeIds.length > 0);
      if (id) await commit(UndoDocument, { id });
    });
  }
  return { sending, error, canUndo, decide, remember, undo };
}
