// Every decision on a suggestion, and every undo of one, waits its turn in this one line. So they reach the server in the
// order that they were made, and are undone in the reverse.
import { makeVar } from "@apollo/client";
import { useReactiveVar } from "@apollo/client/react";
import { mutate } from "../api/actions";
import { refresh } from "../api/client";
import { type Payload, Refused } from "../api/failures";
import { undo } from "../api/undo";
import { confirmed } from "../ui/Confirmation";
import { useUnsavedWork } from "../ui/useUnsavedWork";

export interface Decided extends Payload {
  change?: { id: string; revision: number } | null;
}

export interface Decision<Result extends Decided = Decided> {
  /** What was decided, such as `approving “kiwi”`. */
  words: string;
  send: () => Promise<Result>;
  /** The row of the queue that it takes away, and the graph's revision when that was read. */
  row?: { id: string; revision: number };
}

interface SentDecision {
  words: string;
  rowId?: string;
  /** Absent if it failed, changed nothing, or got no answer. */
  changeId?: string;
}

export interface FailedDecision {
  /** A later attempt with the same key replaces it. */
  key: string;
  words: string;
  error: Error;
  retry: () => void;
  /** For an undo that keeps being refused: gives it up, so that the one before can be undone. */
  skip?: () => void;
}

export interface Report {
  text: string;
  /** Not all went as asked. */
  isMixed?: boolean;
}

export interface Line {
  /** How many decisions and undos the server has not answered yet. */
  unsaved: number;
  /** What `undoLatest` goes back through, oldest first. */
  sent: SentDecision[];
  failures: FailedDecision[];
  /** What came of the last step, where the list does not show that. */
  report?: Report;
  /** By row that was decided: the revision from which a list knows that. Until it is saved, none does. */
  knownFrom: Partial<Record<string, number>>;
}

const UNDO_KEY = "undo";

const line = makeVar<Line>({ unsaved: 0, sent: [], failures: [], knownFrom: {} });
let lastTurn = Promise.resolve<unknown>(undefined);

/** Also guards against leaving the page while something is unsaved. */
export function useLine(): Line {
  const state = useReactiveVar(line);
  useUnsavedWork(state.unsaved > 0);
  return state;
}

function update(changes: Partial<Line>): void {
  line({ ...line(), ...changes });
}

export function setReport(report: Report): void {
  update({ report });
}

export function dismissFailure(key: string): void {
  update({ failures: line().failures.filter((failure) => failure.key !== key) });
}

function addFailure(failure: FailedDecision): void {
  dismissFailure(failure.key);
  update({ failures: [...line().failures, failure] });
}

function setKnownFrom(rowId: string, revision?: number): void {
  update({ knownFrom: { ...line().knownFrom, [rowId]: revision } });
}

/** What was decided on another page is not this one's to undo. */
export function forgetEarlierDecisions(): void {
  update({ sent: [], report: undefined });
  dismissFailure(UNDO_KEY);
}

/** Runs `work` after all that came before. Nothing waits for the screen to be read again. */
function inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
  update({ unsaved: line().unsaved + 1, report: undefined });
  const turn = lastTurn.then(work).finally(() => {
    update({ unsaved: line().unsaved - 1 });
    if (line().unsaved === 0) void refresh();
  });
  lastTurn = turn.catch(() => undefined);
  return turn;
}

/** For a dialog or a button that waits for the answer, and shows a failure itself. */
export function submit<Result extends Decided>({ words, send, row }: Decision<Result>): Promise<Result> {
  function remember(change?: Decided["change"]): void {
    update({ sent: [...line().sent, { words, rowId: row?.id, changeId: change?.id }] });
  }
  if (row) dismissFailure(row.id);
  return inTurn(async () => {
    const result = await send().catch((error: unknown) => {
      // Of several suggestions, some may have gone through.
      remember(error instanceof Refused ? (error.payload as Decided).change : undefined);
      throw error;
    });
    remember(result.change);
    if (row) setKnownFrom(row.id, result.change?.revision ?? row.revision + 1);
    if (row && !result.change)
      setReport({ text: `Nothing was changed by ${words}, since that had been done already.`, isMixed: true });
    return result;
  });
}

/** The row leaves the list at once, so that the next key acts on the next. If this fails, it comes back. */
export function decide(decision: Required<Decision>): void {
  const { words, row } = decision;
  setKnownFrom(row.id, Infinity);
  submit(decision).catch((error: unknown) => {
    setKnownFrom(row.id, undefined);
    addFailure({ key: row.id, words, error: error as Error, retry: () => decide(decision) });
  });
}

/** For a decision that has an Undo button of its own. */
export function undoDecision(changeId: string): Promise<void> {
  return inTurn(() => takeBack(changeId));
}

/** Returns the id of the row that it brings back, if there is one. */
export function undoLatest(): Promise<string | undefined> {
  return inTurn(async () => {
    dismissFailure(UNDO_KEY);
    const { sent } = line();
    const index = sent.findLastIndex(({ changeId }) => changeId);
    const { words, rowId, changeId } = sent[index] ?? {};
    if (!changeId || (index < sent.length - 1 && !(await confirmedEarlier(words)))) return undefined;
    update({ sent: sent.slice(0, index + 1) });
    try {
      await takeBack(changeId);
      setReport({ text: `Undid ${words}.` });
      return rowId;
    } catch (error) {
      const retry = (): void => void undoLatest();
      const skip = (): void => forget(changeId);
      addFailure({ key: UNDO_KEY, words: `the undo of ${words}`, error: error as Error, retry, skip });
      return undefined;
    }
  });
}

async function takeBack(changeId: string): Promise<void> {
  await undo(changeId, mutate);
  // Only now, so that an undo that fails is still the next one.
  forget(changeId);
}

function forget(changeId: string): void {
  update({ sent: line().sent.filter((decision) => decision.changeId !== changeId) });
  dismissFailure(UNDO_KEY);
}

function confirmedEarlier(words: string): Promise<boolean> {
  return confirmed({
    title: "Undo an earlier decision?",
    text: `Your last decision changed nothing, or its answer was lost. The one that would be undone is ${words}. History lists all that went through.`,
    verb: "Undo that",
  });
}
