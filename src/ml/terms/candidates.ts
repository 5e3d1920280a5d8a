// The phrases that could be terms, and what each is ranked by.
import { groupBy, sum } from "../../common/collections.js";
import type { Encoder } from "../encoder/encoder.js";
import type { ConceptData } from "../parents/taxonomy/taxonomy.js";
import type { Language } from "../language/language.js";
import { keyOf } from "./forms.js";
import { kinshipTo } from "./kinship.js";
import { likenessOf } from "./likeness.js";
import type { Phrase, TermSurvey } from "./survey.js";

/** Bounds the time that encoding takes. */
const MAX_CANDIDATES = 15_000;
/** A phrase that is written as a name this often is one. */
const NAMED_SHARE = 0.8;
/** For the choice of candidates, a place beside or under a concept counts as this many occurrences. */
const RELATED_WEIGHT = 5;

export interface Candidate {
  phrase: Phrase;
  /** The most usual first. */
  spellings: string[];
  features: Record<string, number>;
}

interface Judges {
  concepts: readonly ConceptData[];
  language: Language;
  encoder: Encoder;
  lexicon: boolean;
}

/** The keys of all names. "Mercury (planet)" also goes by "Mercury". */
export function knownKeys(concepts: readonly ConceptData[]): Set<string> {
  const names = concepts.flatMap(({ label, synonyms = [] }) => [label, ...synonyms]);
  return new Set(names.flatMap((name) => [name, name.split(" (")[0]]).map(keyOf));
}

export async function candidatesOf(
  survey: TermSurvey,
  { concepts, language, encoder, lexicon }: Judges,
  onProgress?: (fraction: number) => Promise<void>,
): Promise<Candidate[]> {
  const kinshipOf = lexicon ? kinshipTo(concepts) : undefined;
  const weightOf = ({ documentCount, nearKnown, besideKnown, underKnown }: Phrase): number =>
    documentCount + nearKnown + RELATED_WEIGHT * (besideKnown + underKnown);
  const chosen = [...survey.phrases.values()]
    .flatMap((phrase) => {
      const spellings = spellingsOf(phrase);
      const kinship = kinshipOf?.(spellings[0]);
      const isKind = kinship !== undefined && kinship.usualIsKind > 0 && !kinship.isAlsoName;
      // "Chardonnay" is written as a name, and only WordNet tells it from "Bordeaux".
      if (phrase.named >= NAMED_SHARE * phrase.count && !isKind) return [];
      const isAttested = phrase.count > 1 || phrase.besideKnown + phrase.underKnown > 0 || isKind;
      const standsAlone = phrase.words.length === 1 || phrase.head > 0;
      if (!isAttested || !standsAlone) return [];
      return { phrase, spellings, kinship, weight: weightOf(phrase) + RELATED_WEIGHT * Number(isKind) };
    })
    .sort((a, b) => b.weight - a.weight)
    .slice(0, MAX_CANDIDATES);
  if (chosen.length === 0 || concepts.length === 0) return [];

  const labels = concepts.map(({ label }) => label);
  const likenesses = likenessOf(
    await encoder.encode(
      chosen.map(({ spellings }) => spellings[0]),
      { onProgress },
    ),
    await encoder.encode(labels, { keep: true }),
  );
  const wordingOf = wordingIn(survey, concepts, language);
  const typicalities = new Map(
    chosen.map(({ phrase }, place) => [phrase.words.join(""), likenesses[place].typicality]),
  );
  return chosen.map(({ phrase, spellings, kinship }, place) => {
    const { words, company } = phrase;
    const ofCompany = company.flatMap((key) => (survey.known.has(key) ? 1 : (typicalities.get(key) ?? [])));
    const head = words[words.length - 1];
    const features = {
      ...likenesses[place],
      company: sum(ofCompany) / (ofCompany.length + 1),
      ofHead: words.length === 1 ? 0 : survey.known.has(head) ? 1 : (typicalities.get(head) ?? 0),
      ...standingOf(phrase),
      ...wordingOf(phrase, spellings[0]),
      ...kinship,
    };
    return { phrase, spellings, features };
  });
}

/** Titles and headings capitalise any word, so a spelling without capitals comes first. */
function spellingsOf({ spellings }: Phrase): string[] {
  const hasCapital = (spelling: string): number => Number(spelling !== spelling.toLowerCase());
  return [...spellings]
    .sort((a, b) => hasCapital(a[0]) - hasCapital(b[0]) || b[1] - a[1])
    .map(([spelling]) => spelling);
}

function standingOf(phrase: Phrase): Record<string, number> {
  const { count, documentCount, whole, head, named, listed, besideKnown, underKnown, nearKnown } = phrase;
  // One more, so that a single occurrence is not the whole truth.
  const share = (part: number): number => part / (count + 1);
  return {
    count: Math.log(count),
    documents: Math.log(documentCount),
    once: Number(count === 1),
    whole: share(whole),
    head: share(head),
    named: share(named),
    listed: share(listed),
    besideKnown: share(besideKnown),
    timesBesideKnown: Math.log1p(besideKnown),
    underKnown: share(underKnown),
    nearKnown: share(nearKnown),
  };
}

/** Whether a phrase is worded as a term: "brown rice" is, and "large amount" and "good rice" are not. */
function wordingIn(
  { known, wordCounts }: TermSurvey,
  concepts: readonly ConceptData[],
  { wording }: Language,
): (phrase: Phrase, spelling: string) => Record<string, number> {
  const labelsByHead = groupBy(concepts, ({ label }) => keyOf(label.split(" ").at(-1) ?? ""));
  return ({ words, firstTag, count }, spelling) => {
    const written = spelling.toLowerCase().split(/[ -]/);
    const [first, head] = [written[0], written[written.length - 1]];
    const isCompound = words.length > 1;
    const ofCompound = (value: number | boolean): number => Number(isCompound) * Number(value);
    const labelsWithHead = Math.log1p(labelsByHead.get(words[words.length - 1])?.length ?? 0);
    return {
      letters: Math.log(head.length),
      compound: Number(isCompound),
      long: Number(words.length > 2),
      adjective: ofCompound(firstTag === "ADJECTIVE"),
      participle: ofCompound(firstTag === "VERB"),
      praise: ofCompound(wording.praise.has(first) || wording.attributes.has(first)),
      // How much of its first word's use it accounts for.
      cohesion: ofCompound(Math.log(count / ((wordCounts.get(words[0]) ?? count) + 1))),
      startsAsKnown: ofCompound(known.has(words[0])),
      endsAsKnown: ofCompound(labelsWithHead),
      headOfKnown: isCompound ? 0 : labelsWithHead,
      emptyHead: Number(wording.emptyNouns.has(wording.stem(head))),
      rareHead: Number(wording.usualTag(head) === "NAME"),
      otherHead: Number(!["NOUN", "NAME"].includes(wording.usualTag(head))),
    };
  };
}
