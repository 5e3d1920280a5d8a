// Unsaved edits. Each is to one slot, such as a text in one language or a field, so edits to different slots never clash.

/** The empty language is that of untagged text, and of what has no language. */
export interface Slot<Kind extends string = string> {
  kind: Kind;
  language: string;
}

/** One stored value. A slot holds any number of them. */
export interface Fact<Kind extends string = string> {
  kind: Kind;
  language?: string | null;
  value: string;
}

export interface Draft<Kind extends string = string> extends Slot<Kind> {
  /** What the slot held when the typing began. */
  original: string[];
  /** As typed, blanks and all. */
  values: string[];
}

/** The slot of a field that has no language. */
export function fieldSlot<Kind extends string>(kind: Kind): Slot<Kind> {
  return { kind, language: "" };
}

/** The facts of some fields that have no language. */
export function factsOf<Kind extends string>(fields: Record<Kind, (string | null | undefined)[]>): Fact<Kind>[] {
  return (Object.keys(fields) as Kind[]).flatMap((kind) =>
    fields[kind].flatMap((value) => (value ? { kind, value } : [])),
  );
}

export function isInSlot(slot: Slot, { kind, language }: Omit<Fact, "value">): boolean {
  return kind === slot.kind && (language ?? "") === slot.language;
}

export function valuesIn(facts: Fact[], slot: Slot): string[] {
  return facts.filter((fact) => isInSlot(slot, fact)).map(({ value }) => value);
}

export function replacing<Kind extends string>(drafts: Draft<Kind>[], newer: Draft<Kind>[]): Draft<Kind>[] {
  return [...drafts.filter((draft) => !newer.some((other) => isInSlot(draft, other))), ...newer];
}

export function areSame(some: string[], others: string[]): boolean {
  return some.length === others.length && some.every((value, index) => value === others[index]);
}

export function withoutBlanks(values: string[]): string[] {
  return values.map((value) => value.trim()).filter(Boolean);
}

export function isChange({ original, values }: Draft): boolean {
  return !areSame(withoutBlanks(values), withoutBlanks(original));
}

/** Whether someone else has changed the same slot, to something else. */
export function clashes(draft: Draft, facts: Fact[]): boolean {
  const theirs = valuesIn(facts, draft);
  return isChange(draft) && !areSame(theirs, draft.original) && !areSame(theirs, withoutBlanks(draft.values));
}

/** Their values, with the draft's additions and without its removals. */
export function combined({ original, values }: Draft, theirs: string[]): string[] {
  const mine = withoutBlanks(values);
  const kept = theirs.filter((value) => mine.includes(value) || !original.includes(value));
  const added = mine.filter((value) => !original.includes(value));
  return [...new Set([...kept, ...added])];
}

/** The slots that differ between two states. */
export function changedSlots<Kind extends string>(before: Fact<Kind>[], after: Fact<Kind>[]): Slot<Kind>[] {
  const slots = [...before, ...after].map(({ kind, language }) => ({ kind, language: language ?? "" }));
  const distinct = slots.filter((slot, index) => slots.findIndex((other) => isInSlot(slot, other)) === index);
  return distinct.filter((slot) => !areSame(valuesIn(before, slot), valuesIn(after, slot)));
}
