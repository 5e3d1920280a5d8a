// A concept's texts as drafts: a slot holds those of one kind in one language.
import type { ConceptDetailsFragment, ConceptTextInput, TextKind } from "../../api/generated/graphql";
import { type Draft, isInSlot, type Slot, withoutBlanks } from "../../editing/drafts";

/** Each holds the IRIs of concepts in other vocabularies. */
export const MAPPINGS: TextKind[] = ["EXACT_MATCH", "CLOSE_MATCH", "BROAD_MATCH", "NARROW_MATCH", "RELATED_MATCH"];

export function hasLanguage(kind: TextKind): boolean {
  return kind !== "RELATED" && !MAPPINGS.includes(kind);
}

/** The slot that a box edits while `language` is chosen. A mapping is the same in every language. */
export function slotOf(kind: TextKind, language: string): Slot<TextKind> {
  return { kind, language: hasLanguage(kind) ? language : "" };
}

/** All the texts to save. A slot keeps its place among the others. */
export function withDrafts(texts: ConceptDetailsFragment["texts"], changes: Draft<TextKind>[]): ConceptTextInput[] {
  let all: ConceptTextInput[] = texts.map(({ kind, value, language }) => ({ kind, value, language }));
  for (const draft of changes) {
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
