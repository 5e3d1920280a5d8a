// Unsaved edits to a concept's texts. Each is to one slot, so that edits to different slots never clash.
import type { ConceptDetailsFragment, ConceptTextInput, TextKind } from "../../api/generated/graphql";

type Texts = ConceptDetailsFragment["texts"];

/** The texts of one kind in one language. The empty language is that of untagged text. */
export interface Slot {
  kind: TextKind;
  language: string;
}

export interface TextDraft extends Slot {
  /** What the slot held when the typing began. */
  original: string[];
  /** As typed, blanks and all. */
  values: string[];
}

/** Each holds the IRIs of concepts in other vocabularies. */
export const MAPPINGS: TextKind[] = ["EXACT_MATCH", "CLOSE_MATCH", "BROAD_MATCH", "NARROW_MATCH", "RELATED_MATCH"];

export function hasLanguage(kind: TextKind): boolean {
  return kind !== "RELATED" && !MAPPINGS.includes(kind);
}

/** The slot that a box edits while `language` is chosen. A mapping is the same in every language. */
export function slotOf(kind: TextKind, language: string): Slot {
  return { kind, language: hasLanguage(kind) ? language : "" };
}

export function isInSlot(slot: Slot, { kind, language }: Pick<ConceptTextInput, "kind" | "language">): boolean {
  return kind === slot.kind && (language ?? "") === slot.language;
}

export function valuesIn(texts: Texts, slot: Slot): string[] {
  return texts.filter((text) => isInSlot(slot, text)).map(({ value }) => value);
}

export function areSame(some: string[], others: string[]): boolean {
  return some.length === others.length && some.every((value, index) => value === others[index]);
}

export function withoutBlanks(values: string[]): string[] {
  return values.map((value) => value.trim()).filter(Boolean);
}

export function isChange({ original, values }: TextDraft): boolean {
  return !areSame(withoutBlanks(values), withoutBlanks(original));
}

/** Whether someone else has changed the same slot, to something else. */
export function clashes(draft: TextDraft, texts: Texts): boolean {
  const theirs = valuesIn(texts, draft);
  return isChange(draft) && !areSame(theirs, draft.original) && !areSame(theirs, withoutBlanks(draft.values));
}

/** Their values, with the draft's additions and without its removals. */
export function combined({ original, values }: TextDraft, theirs: string[]): string[] {
  const mine = withoutBlanks(values);
  const kept = theirs.filter((value) => mine.includes(value) || !original.includes(value));
  const added = mine.filter((value) => !original.includes(value));
  return [...new Set([...kept, ...added])];
}

/** The slots that differ between two states of a concept. */
export function changedSlots(before: Texts, after: Texts): Slot[] {
  const slots = [...before, ...after].map(({ kind, language }) => ({ kind, language: language ?? "" }));
  const distinct = slots.filter((slot, index) => slots.findIndex((other) => isInSlot(slot, other)) === index);
  return distinct.filter((slot) => !areSame(valuesIn(before, slot), valuesIn(after, slot)));
}

/** All the texts to save. A slot keeps its place among the others. */
export function withDrafts(texts: Texts, drafts: TextDraft[]): ConceptTextInput[] {
  let all: ConceptTextInput[] = texts.map(({ kind, value, language }) => ({ kind, value, language }));
  for (const draft of drafts.filter(isChange)) {
    const place = all.findIndex((text) => isInSlot(draft, text));
    const typed = withoutBlanks(draft.values).map((value) => ({
      kind: draft.kind,
      value,
      language: draft.language || null,
    }));
    const others = all.filter((text) => !isInSlot(draft, text));
    all = others.toSpliced(place < 0 ? all.length : place, 0, ...typed);
  }
  return all;
}
