import type { ConceptText } from "../../common/concept-texts.js";
import { searchForms, writtenForm } from "../../common/search-forms.js";
import type { Concept } from "../concepts.js";
import { codeSpellings, type Search } from "./search.js";
import { beginsWords, editsBetween, isInLanguage, lettersOf, readingsOf, type Typed } from "./spelling.js";

export type MatchedText = Omit<ConceptText, "kind"> & { kind: ConceptText["kind"] | "KEY" };

/** How well a name matches. Lower is better. */
const TIER = { sameLetters: 0, startOfName: 1, startsOfWords: 2, oneEdit: 3, insideWords: 4, twoEdits: 5, none: 6 };
/** Within a tier, names are compared by how many typed words share this many first letters with a word of theirs. */
const COMPARED_START_LENGTH = 3;

/** The text of a concept that answers a search best. Among equals, the label that readers see. */
export function matchedText(concept: Concept, { text, language }: Search, graphLanguage: string): MatchedText {
  const readings = readingsOf(text);
  const [typed] = readings;
  const labels = concept.texts.filter(
    (one) => one.kind.endsWith("_LABEL") && (!language || isInLanguage(one, language, graphLanguage)),
  );
  const ranked = labels
    .map((label) => {
      const forms = searchForms(label.value);
      const [spaced] = forms;
      const tier = Math.min(...readings.flatMap((reading) => forms.map((form) => tierOf(reading, form))));
      const isSpeltSo = Number(writtenForm(label.value) === writtenForm(text));
      const sharedStarts = typed.words.filter((word) =>
        ` ${spaced}`.includes(` ${word.slice(0, COMPARED_START_LENGTH)}`),
      ).length;
      return { label, tier, isSpeltSo, sharedStarts, isShown: Number(label.value === concept.label) };
    })
    .sort(
      (a, b) =>
        a.tier - b.tier || b.isSpeltSo - a.isSpeltSo || b.sharedStarts - a.sharedStarts || b.isShown - a.isShown,
    );
  const best = ranked.at(0);
  if (best?.tier === TIER.sameLetters) return best.label;

  const codes = codeSpellings(text);
  if (codes.includes(concept.key)) return { kind: "KEY", value: concept.key };
  const notation = concept.texts.find(({ kind, value }) => kind === "NOTATION" && codes.includes(value));
  return notation ?? best?.label ?? { kind: "KEY", value: concept.key };
}

function tierOf(typed: Typed, spaced: string): number {
  const edits = editsBetween(typed.letters, lettersOf(spaced));
  if (edits === 0) return TIER.sameLetters;
  if (spaced.startsWith(typed.spaced)) return TIER.startOfName;
  if (beginsWords(typed, spaced)) return TIER.startsOfWords;
  if (edits === 1) return TIER.oneEdit;
  if (typed.words.every((word) => spaced.includes(word))) return TIER.insideWords;
  return edits === 2 ? TIER.twoEdits : TIER.none;
}
