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

interface Made {
  changeId: string;
  words: string;
  /** The row that undoing brings back. */
  rowId?: string;
}

export interface News {
  text: string;
  /** Some of it was refused. */
  isMixed?: boolean;
}

interface Setback {
  error: Error;
  words: string;
  retry: () => void;
  /** For an undo that keeps being refused: gives it up, so that the one before can be undone. */
  skip?: () => void;
}

export interface Decisions {
  /** On their way to the server. They leave the list at once, so that the next key acts on the next row. */
  sending: string[];
  setback?: Setback;
  /** What the last bulk approval or undo did, until the next decision. */
  news?: News;
  setNews: (news: News) => void;
  /** What `undo` would take back. */
  latest?: Made;
  decide: (rowId: string, words: string, send: Send) => void;
  track: Track;
  undo: () => void;
}

/** One reviewer's decisions, sent in the order that they were made, and undone in the reverse. */
export function useDecisions(onUndone: (rowId?: string) => void): Decisions {
  const [sending, setSending] = useState<string[]>([]);
  const [setback, setSetback] = useState<Setback>();
  const [news, setNews] = useState<News>();
  const [latest, setLatest] = useState<Made>();
  // `isInDoubt`: the last decision left no change that we know of, so the newest in `made` is an earlier one.
  const line = useRef({ last: Promise.resolve<unknown>(undefined), made: [] as Made[], isInDoubt: false });

  function setMade(made: Made[]): void {
    line.current.made = made;
    setLatest(made.at(-1));
  }
  /** `work` must not throw. */
  function enqueue(work: () => Promise<unknown>): void {
    setSetback(undefined);
    setNews(undefined);
    line.current.last = line.current.last.then(work);
  }

  const track: Track = async (words, send, rowId) => {
    line.current.isInDoubt = true;
    setNews(undefined);
    const result = await send();
    if (!result.change) return result;
    line.current.isInDoubt = false;
    setMade([...line.current.made, { changeId: result.change.id, words, rowId }]);
    return result;
  };

  function decide(rowId: string, words: string, send: Send): void {
    const retry = (): void => decide(rowId, words, send);
    setSending((ids) => [...ids, rowId]);
    enqueue(() =>
      track(words, send, rowId)
        .catch((error: unknown) => setSetback({ error: error as Error, words, retry }))
        .finally(() => setSending((ids) => ids.filter((other) => other !== rowId))),
    );
  }

  function undo(): void {
    enqueue(async () => {
      const made = line.current.made.at(-1);
      if (!made || (line.current.isInDoubt && !(await meansEarlier(made)))) return;
      line.current.isInDoubt = false;
      function drop(): void {
        setMade(line.current.made.filter((other) => other !== made));
        setSetback((shown) => (shown?.skip ? undefined : shown));
      }
      try {
        await undoChange(made.changeId);
        // Only now, so that an undo that fails is still the next one.
        drop();
        setNews({ text: `Undid ${made.words}.` });
        onUndone(made.rowId);
      } catch (error) {
        setSetback({ error: error as Error, words: `the undo of ${made.words}`, retry: undo, skip: drop });
      }
    });
  }
  return { sending, setback, news, setNews, latest, decide, track, undo };
}

function meansEarlier({ words }: Made): Promise<boolean> {
  return confirmed({
    title: "Undo an earlier decision?",
    text: `Your last decision changed nothing, or its answer was lost. The one that would be undone is ${words}. History lists all that went through.`,
    verb: "Undo that",
  });
}
