import { useState } from "react";
import { Refused } from "../api/failures";
import type { ErrorsFragment } from "../api/generated/graphql";

const CONFLICT_MESSAGE = "Nothing was saved, because this had just been changed. Read what changed, and try again.";

/** What an open dialog shows of the thing that it edits. */
export interface Seen<T> {
  /** As it is on the screen. If it has been deleted, as it last was. */
  current: T;
  isDeleted: boolean;
  /** Runs a write, which must name the `version` or the revision of `current`, so that the server can refuse it. */
  save: <Result>(write: () => Promise<Result>) => Promise<Result>;
}

/** Follows `latest`, which is undefined until it has been read, and null once the thing has been deleted. */
export function useSeen<T>(opened: T, latest: T | null | undefined): Seen<T> {
  const [isSaving, setSaving] = useState(false);
  const [seen, setSeen] = useState({ current: opened, isDeleted: false });
  const { current, isDeleted } = seen;
  // It holds still during a write, which would otherwise show as someone else's.
  if (!isSaving) {
    if (latest === null && !isDeleted) setSeen({ current, isDeleted: true });
    if (latest && (latest !== current || isDeleted)) setSeen({ current: latest, isDeleted: false });
  }

  async function save<Result>(write: () => Promise<Result>): Promise<Result> {
    setSaving(true);
    try {
      return await write();
    } catch (error) {
      setSaving(false);
      if (isConflictOver("version", error)) throw new Error(CONFLICT_MESSAGE, { cause: error });
      if (isConflictOver("seenRevision", error))
        throw new Error(`Nothing was saved. ${(error as Error).message}`, { cause: error });
      throw error;
    }
  }
  return { current, isDeleted, save };
}

export function isConflictOver(input: "version" | "seenRevision", error: unknown): boolean {
  if (!(error instanceof Refused)) return false;
  const [{ code, field }] = (error as Refused<{ userErrors: ErrorsFragment[] }>).payload.userErrors;
  return code === "CONFLICT" && field?.at(-1) === input;
}
