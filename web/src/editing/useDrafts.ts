import { useState } from "react";
import {
  areSame,
  changedSlots,
  clashes,
  type Draft,
  type Fact,
  isChange,
  isInSlot,
  replacing,
  type Slot,
  valuesIn,
} from "./drafts";

/** A slot that someone else has changed since the dialog opened. */
export interface TheirChange<Kind extends string> extends Slot<Kind> {
  before: string[];
  theirs: string[];
  /** The edit that would overwrite it. */
  clash?: Draft<Kind>;
}

export interface Drafts<Kind extends string> {
  /** What a box shows: what was typed there, or else what is stored now. */
  valuesOf: (slot: Slot<Kind>) => string[];
  set: (slot: Slot<Kind>, values: string[]) => void;
  /** Sets the values of a person who has seen the other's, which ends a clash. */
  settle: (slot: Slot<Kind>, values: string[]) => void;
  /** What there is to save. */
  changes: Draft<Kind>[];
  theirChanges: TheirChange<Kind>[];
  /** While there is one, the dialog must not save. */
  hasClash: boolean;
}

/**
 * What is typed in a dialog, on top of the stored `facts`, which follow other people's edits and are undefined until
 * they have been read. `TheirChanges` shows those edits.
 */
export function useDrafts<Kind extends string>(facts: Fact<Kind>[] | undefined): Drafts<Kind> {
  const [drafts, setDrafts] = useState<Draft<Kind>[]>([]);
  return useDraftsOf(facts, drafts, (draft) => setDrafts(replacing(drafts, [draft])));
}

/** The same, for a caller that keeps the drafts itself. */
export function useDraftsOf<Kind extends string>(
  facts: Fact<Kind>[] | undefined,
  allDrafts: Draft<Kind>[],
  put: (draft: Draft<Kind>) => void,
): Drafts<Kind> {
  const stored = facts ?? [];
  const [first, setFirst] = useState(facts);
  if (facts && !first) setFirst(facts);
  const opened = first ?? stored;
  // A draft that changes nothing gives way to what someone else has written there.
  const drafts = allDrafts.filter((draft) => isChange(draft) || areSame(draft.original, valuesIn(stored, draft)));

  function draftOf({ kind, language }: Slot<Kind>): Draft<Kind> {
    const slot = { kind, language };
    const values = valuesIn(stored, slot);
    return drafts.find((draft) => isInSlot(slot, draft)) ?? { ...slot, original: values, values };
  }

  const clashing = drafts.filter((draft) => clashes(draft, stored));
  const changed = changedSlots(opened, stored);
  const slots = [...changed, ...clashing.filter((draft) => !changed.some((slot) => isInSlot(slot, draft)))];
  return {
    valuesOf: (slot) => draftOf(slot).values,
    set: (slot, values) => put({ ...draftOf(slot), values }),
    settle: (slot, values) => put({ ...draftOf(slot), original: valuesIn(stored, slot), values }),
    changes: drafts.filter(isChange),
    theirChanges: slots.map((slot) => {
      const clash = clashing.find((draft) => isInSlot(slot, draft));
      return { ...slot, before: clash?.original ?? valuesIn(opened, slot), theirs: valuesIn(stored, slot), clash };
    }),
    hasClash: clashing.length > 0,
  };
}
