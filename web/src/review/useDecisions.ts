import { useRef, useState } from "react";
import { undo as undoChange } from "../api/undo";
import { confirmed } from "../ui/Confirmation";

type Decided = { change?: { id: string } | null };
type Send = () => Promise<Decided>;

/** Sends a decision so that it can be undone. `words` say what was decided, such as `approving “kiwi”`. */
export type Track = <Result extends Decided>(
  words: string,
  send: () => Promise<Result>,
  rowId?: string,
) => Promise<Result>;

interface MadeDecision {
  changeId: string;
  words: string;
  /** The row that undoing brings back. */
  rowId?: string;
}

export interface Report {
  text: string;
  /** Some of it was refused. */
  isMixed?: boolean;
}

interface FailedDecision {
  error: Error;
  words: string;
  retry: () => void;
  /** For an undo that keeps being refused: gives it up, so that the one before can be undone. */
  skip?: () => void;
}

export interface Decisions {
  /** The rows whose decisions are on their way. They leave the list at once, so that the next key acts on the next row. */
  sendingIds: string[];
  failed?: FailedDecision;
  /** What the last bulk approval or undo did, until the next decision. */
  report?: Report;
  setReport: (report: Report) => void;
  /** What `undo` would take back. */
  latest?: MadeDecision;
  /** Sends the decision on a row in its turn. A failure shows in `failed`. */
  decide: (rowId: string, words: string, send: Send) => void;
  track: Track;
  undo: () => void;
}

/** One reviewer's decisions, sent in the order that they were made, and undone in the reverse. */
export function useDecisions(onUndone: (rowId?: string) => void): Decisions {
  const [sendingIds, setSendingIds] = useState<string[]>([]);
  const [failed, setFailed] = useState<FailedDecision>();
  const [report, setReport] = useState<Report>();
  const [latest, setLatest] = useState<MadeDecision>();
  // Refs, because work that waits its turn must see these as they are when it runs.
  const lastWork = useRef(Promise.resolve<unknown>(undefined));
  const undoStack = useRef<MadeDecision[]>([]);
  /** Whether the last decision left no change that we know of, so that the top of the stack is an earlier one. */
  const isLastInDoubt = useRef(false);

  function setUndoStack(made: MadeDecision[]): void {
    undoStack.current = made;
    setLatest(made.at(-1));
  }
  /** Runs `work` after all that was enqueued before. It must not throw. */
  function enqueue(work: () => Promise<unknown>): void {
    setFailed(undefined);
    setReport(undefined);
    lastWork.current = lastWork.current.then(work);
  }

  const track: Track = async (words, send, rowId) => {
    isLastInDoubt.current = true;
    setReport(undefined);
    const result = await send();
    if (!result.change) return result;
    isLastInDoubt.current = false;
    setUndoStack([...undoStack.current, { changeId: result.change.id, words, rowId }]);
    return result;
  };

  function decide(rowId: string, words: string, send: Send): void {
    const retry = (): void => decide(rowId, words, send);
    setSendingIds((ids) => [...ids, rowId]);
    enqueue(() =>
      track(words, send, rowId)
        .catch((error: unknown) => setFailed({ error: error as Error, words, retry }))
        .finally(() => setSendingIds((ids) => ids.filter((other) => other !== rowId))),
    );
  }

  function undo(): void {
    enqueue(async () => {
      const made = undoStack.current.at(-1);
      if (!made) return;
      if (isLastInDoubt.current && !(await confirmedEarlier(made))) return;
      isLastInDoubt.current = false;
      function drop(): void {
        setUndoStack(undoStack.current.filter((other) => other !== made));
        setFailed((shown) => (shown?.skip ? undefined : shown));
      }
      try {
        await undoChange(made.changeId);
        // Only now, so that an undo that fails is still the next one.
        drop();
        setReport({ text: `Undid ${made.words}.` });
        onUndone(made.rowId);
      } catch (error) {
        setFailed({ error: error as Error, words: `the undo of ${made.words}`, retry: undo, skip: drop });
      }
    });
  }
  return { sendingIds, failed, report, setReport, latest, decide, track, undo };
}

function confirmedEarlier({ words }: MadeDecision): Promise<boolean> {
  return confirmed({
    title: "Undo an earlier decision?",
    text: `Your last decision changed nothing, or its answer was lost. The one that would be undone is ${words}. History lists all that went through.`,
    verb: "Undo that",
  });
}
