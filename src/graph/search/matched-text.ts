import type { ConceptText } from "../../common/concept-texts.js";
import { spacedName } from "../../common/names.js";
import type { Concept } from "../concepts.js";
import { codeSpellings, type Search } from "./search.js";
import { beginsWords, editsBetween, isInLanguage, lettersOf, typedOf } from "./spelling.js";

export type MatchedText = Omit<ConceptText, "kind"> & { kind: ConceptText["kind"] | "KEY" };

/** The text of a concept that answers a search best. Among equals, the label that readers see. */
export function matchedText(concept: Concept, { text, language }: Search, graphLanguage: string): MatchedText {
  const typed = typedOf(text);
  const labels = concept.texts.filter(
    (one) => one.kind.endsWith("_LABEL") && (!language || isInLanguage(one, language, graphLanguage)),
  );
  const ranked = labels
    .map((label) => {
      const spaced = spacedName(label.value);
      const edits = editsBetween(typed.letters, lettersOf(spaced));
      const sharedStarts = typed.words.filter((word) => ` ${spaced}`.includes(` ${word.slice(0, 3)}`)).length;
      const tests = [
        edits === 0,
        spaced.startsWith(typed.spaced),
        beginsWords(typed, spaced),
        edits === 1,
        edits === 2,
      ];
      const tier = [...tests, true].indexOf(true);
      return { label, tier, sharedStarts, isShown: Number(label.value === concept.label) };
    })
    .sort((a, b) => a.tier - b.tier || b.sharedStarts - a.sharedStarts || b.isShown - a.isShown);
  const best = ranked.at(0);
  if (best?.tier === 0) return best.label;

  const codes = codeSpellings(text);
  if (codes.includes(concept.key)) return { kind: "KEY", value: concept.key };
  const notation = concept.texts.find(({ kind, value }) => kind === "NOTATION" && codes.includes(value));
  return notation ?? best?.label ?? { kind: "KEY", value: concept.key };
}
