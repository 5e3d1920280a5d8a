import { baseLanguage, fitOf } from "./languages.js";
import { quoted, Refusal } from "./refusal.js";

/** Of one concept, however they come in, so that an export can be imported again. */
export const MAX_TEXTS = 2000;

/** In the order in which exports list them. */
export const TEXT_KINDS = [
  "PREFERRED_LABEL",
  "ALTERNATIVE_LABEL",
  "HIDDEN_LABEL",
  "DEFINITION",
  "NOTATION",
  "NOTE",
  "SCOPE_NOTE",
  "EXAMPLE",
  "HISTORY_NOTE",
  "EDITORIAL_NOTE",
  "CHANGE_NOTE",
  "RELATED",
  "EXACT_MATCH",
  "CLOSE_MATCH",
  "BROAD_MATCH",
  "NARROW_MATCH",
  "RELATED_MATCH",
  "IN_SCHEME",
  "TOP_CONCEPT_OF",
] as const;

export type TextKind = (typeof TEXT_KINDS)[number];

/** What editors write to each other. It is not published. */
export const INTERNAL_KINDS: readonly TextKind[] = ["EDITORIAL_NOTE", "CHANGE_NOTE"];

// A type rather than an interface, so that it counts as JSON.
export type ConceptText = {
  kind: TextKind;
  value: string;
  /** BCP 47. Absent when the text is the same in every language, or its language is not known. */
  language?: string;
  /** Of a notation: the IRI that tells its system of codes from others. */
  datatype?: string;
};

/**
 * The text of a kind that best suits the wanted languages, taken in order: the very tag, a shorter form of it, then
 * another region with the same script. Untagged text comes after the first language. After the last comes another
 * script of it, and then anything at all.
 */
export function bestText(
  texts: readonly ConceptText[],
  kind: TextKind,
  wanted: readonly string[],
): ConceptText | undefined {
  return bestInLanguage(
    texts.filter((text) => text.kind === kind),
    wanted,
  );
}

/** Chooses as `bestText` does. */
export function bestInLanguage<Text extends { language?: string }>(
  candidates: readonly Text[],
  wanted: readonly string[],
): Text | undefined {
  if (candidates.length <= 1) return candidates[0];
  const tagOf = ({ language = "" }: Text): string => language.toLowerCase();
  const byTag = candidates.toSorted((a, b) => tagOf(a).localeCompare(tagOf(b), "en"));
  for (const tag of wanted) {
    const fits = byTag.map(({ language }) => (language ? fitOf(language, tag) : 0));
    const bestFit = Math.max(...fits);
    const found = bestFit > 0 ? byTag[fits.indexOf(bestFit)] : byTag.find((text) => !text.language);
    if (found) return found;
  }
  const lastWanted = baseLanguage(wanted.at(-1) ?? "");
  const inAnotherScript = byTag.find((text) => baseLanguage(tagOf(text)) === lastWanted);
  return inAnotherScript ?? byTag[0];
}

/** The values of some kinds that are in a language, in any region of it, or untagged. */
export function textsIn(texts: readonly ConceptText[], kinds: readonly TextKind[], language: string): string[] {
  return texts
    .filter((text) => kinds.includes(text.kind) && baseLanguage(text.language ?? language) === baseLanguage(language))
    .map(({ value }) => value);
}

export function untaggedTexts(label: string | undefined, definition?: string): ConceptText[] {
  return [
    ...(label ? [{ kind: "PREFERRED_LABEL", value: label } as const] : []),
    ...(definition ? [{ kind: "DEFINITION", value: definition } as const] : []),
  ];
}

export function distinctTexts(texts: readonly ConceptText[]): ConceptText[] {
  const byIdentity = new Map(
    texts.map((text) => [`${text.kind} ${text.language} ${text.datatype} ${text.value}`, text]),
  );
  return [...byIdentity.values()];
}

/** Distinct, and with each name of a language as one kind only: a label rather than a synonym, and that rather than hidden. */
export function withoutRepeatedNames(texts: readonly ConceptText[], graphLanguage: string): ConceptText[] {
  const nameOf = ({ value, language = graphLanguage }: ConceptText): string => `${language} ${value}`;
  const kindOfName = new Map<string, TextKind>();
  for (const kind of ["HIDDEN_LABEL", "ALTERNATIVE_LABEL", "PREFERRED_LABEL"] as const)
    for (const text of texts) if (text.kind === kind) kindOfName.set(nameOf(text), kind);
  return distinctTexts(
    texts.filter((text) => !text.kind.endsWith("_LABEL") || kindOfName.get(nameOf(text)) === text.kind),
  );
}

/** A concept that is past the limit already can still be edited, as long as it does not grow. */
export function checkedTextCount(
  concept: { label: string; texts: ConceptText[] },
  texts: ConceptText[],
): ConceptText[] {
  if (texts.length <= Math.max(MAX_TEXTS, concept.texts.length)) return texts;
  throw new Refusal("INVALID", `${quoted(concept.label)} would be past the limit of ${MAX_TEXTS} texts for a concept.`);
}
