// Tells whether a list of short texts is plainly in another language than the one expected.
import { eld } from "eld/small";
import { chunks, mean, unique } from "../../common/collections.js";
import { baseLanguage } from "../../common/languages.js";
import { englishWords } from "./english-words.js";

/** The detector reads only the first 350 bytes of what it is given. */
const TEXTS_PER_PASSAGE = 15;
/** In UTF-8, where a letter of most other scripts counts for two or three. Fewer say too little. */
const LEAST_BYTES = 50;
/** The detector's scores run from 0 to 1. Latin names and brands fit no language this well, or several alike. */
const LEAST_SCORE = 0.55;
const LEAST_LEAD = 0.15;
/** Of the texts, each taken alone. A mixed list falls short of this. */
const LEAST_AGREEMENT = 0.8;
/** "Spaghetti, Ravioli, Merlot" look foreign, but English has borrowed them. */
const MOST_ENGLISH_WORDS = 0.5;
/** English scores nearly as well as French, so there the dictionary decides. */
const PLAINLY_ENGLISH_WORDS = 0.8;
/** Codes, sizes and addresses are in no language. */
const CODE = /\S*[\d_@]\S*|\S+:\/\/\S*/g;

const DETECTED = new Set(Object.values(eld.info().Languages).map(baseLanguage));

/** Undefined if the texts may be in the expected language, or the detector does not know that one. */
export async function detectOtherLanguage(input: { texts: string[]; expected: string }): Promise<string | undefined> {
  const expected = baseLanguage(input.expected);
  const texts = unique(input.texts.map((text) => text.replaceAll(CODE, "").trim())).filter(Boolean);
  if (!DETECTED.has(expected) || Buffer.byteLength(texts.join("")) < LEAST_BYTES) return undefined;

  const passages = [...chunks(texts, TEXTS_PER_PASSAGE)].flatMap((passage) => {
    const scores = scoresOf(passage.join(", "));
    return passage.map(() => scores);
  });
  const scoreOf = (language: string): number => mean(passages.map((scores) => scores.get(language) ?? 0));
  const [best] = [...DETECTED].sort((a, b) => scoreOf(b) - scoreOf(a));
  if (best === expected || (scoreOf(best) < LEAST_SCORE && isInLatinScript(texts))) return undefined;
  if (best === "en" && (await shareOfEnglish(texts)) >= PLAINLY_ENGLISH_WORDS) return best;
  if (scoreOf(best) - scoreOf(expected) < LEAST_LEAD) return undefined;

  const leads = texts.map(scoresOf).map((scores) => (scores.get(best) ?? 0) - (scores.get(expected) ?? 0));
  if (mean(leads.filter((lead) => lead !== 0).map((lead) => Number(lead > 0))) < LEAST_AGREEMENT) return undefined;
  return expected === "en" && (await shareOfEnglish(texts)) >= MOST_ENGLISH_WORDS ? undefined : best;
}

function isInLatinScript(texts: readonly string[]): boolean {
  return mean(texts.map((text) => Number(/[^\P{L}\p{sc=Latin}]/u.test(text)))) < LEAST_AGREEMENT;
}

function scoresOf(text: string): Map<string, number> {
  return new Map(Object.entries(eld.detect(text).getScores()).map(([code, score]) => [baseLanguage(code), score]));
}

async function shareOfEnglish(texts: readonly string[]): Promise<number> {
  const isEnglish = await englishWords();
  // A shorter word could be of any language.
  const words = texts.flatMap((text) => text.toLowerCase().match(/\p{L}{3,}/gu) ?? []);
  return mean(words.map((word) => Number(isEnglish(word))));
}
