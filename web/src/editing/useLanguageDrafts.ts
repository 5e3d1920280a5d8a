import { useState } from "react";
import { type Draft, type Fact, isInSlot, replacing, valuesIn, withoutBlanks } from "./drafts";
import { type Drafts, useDraftsOf } from "./useDrafts";

export interface Writing {
  /** The language that is being written. Undefined while another is wanted, but no tag has been typed. */
  language?: string;
  /** Whether that language is given by a typed tag. */
  isTyped: boolean;
  /** The stored texts that what was written under the typed tag would replace. */
  replaced?: string[];
  /** Goes on to a language, or with none to a tag that is yet to be typed. What was written stays in its own. */
  choose: (language?: string) => void;
  /** Corrects the typed tag. What was written under it goes along. */
  retag: (language?: string) => void;
}

/** The choice of a language alone, for a dialog that writes in only one. */
export function useWriting(firstLanguage: string): Writing {
  const [language, setLanguage] = useState<string | undefined>(firstLanguage);
  const [isTyped, setTyped] = useState(false);
  function choose(chosen?: string): void {
    setLanguage(chosen);
    setTyped(chosen === undefined);
  }
  return { language, isTyped, choose, retag: setLanguage };
}

/** `useDrafts` for a dialog that shows one language at a time. `isList` says which kinds hold several values. */
export function useLanguageDrafts<Kind extends string>(
  facts: Fact<Kind>[],
  firstLanguage: string,
  isList: (kind: Kind) => boolean,
): [Drafts<Kind>, Writing] {
  const writing = useWriting(firstLanguage);
  const { language, isTyped } = writing;
  const [others, setOthers] = useState<Draft<Kind>[]>([]);
  // Kept apart, so that a tag which passes through "en" on its way to "en-GB" leaves the English edits alone.
  const [underTag, setUnderTag] = useState<Draft<Kind>[]>([]);

  /** What was typed joins what the present language has already. */
  function underPresentTag(draft: Draft<Kind>): Draft<Kind> {
    if (language === undefined || language === draft.language) return draft;
    const slot = { kind: draft.kind, language };
    const stored = valuesIn(facts, slot);
    const there = others.find((other) => isInSlot(slot, other)) ?? { ...slot, original: stored, values: stored };
    const added = withoutBlanks(draft.values).filter((value) => !draft.original.includes(value));
    if (added.length === 0) return there;
    return { ...there, values: isList(slot.kind) ? [...new Set([...there.values, ...added])] : added };
  }
  const retagged = underTag.map(underPresentTag);
  const all = replacing(others, retagged);
  const drafts = useDraftsOf(facts, all, (draft) => {
    if (isTyped && draft.language === language) setUnderTag(replacing(retagged, [draft]));
    else setOthers(replacing(others, [draft]));
  });

  function choose(chosen?: string): void {
    setOthers(all);
    setUnderTag([]);
    writing.choose(chosen);
  }
  const replaced = drafts.changes
    .filter((draft) => retagged.includes(draft) && !isList(draft.kind))
    .flatMap(({ original }) => original);
  return [drafts, { ...writing, replaced, choose }];
}
