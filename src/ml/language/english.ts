import model from "wink-eng-lite-web-model";
import winkNLP from "wink-nlp";
import { couldBeEnglish } from "./english-detection.js";
import { EMPTY_HEADS, englishScopes } from "./english-scopes.js";
import { ENGLISH_WORDS, englishForms, englishStem } from "./english-wording.js";
import { headAfter, isHyphen, type Language, locateWords, type Tag, type TaggedUnit } from "./language.js";

const nlp = winkNLP(model, ["pos"]);

/** By the Universal Dependencies tag that wink-nlp gives. */
const TAG_OF: Record<string, Tag | undefined> = {
  NOUN: "NOUN",
  PROPN: "NAME",
  ADJ: "ADJECTIVE",
  NUM: "NUMBER",
  VERB: "VERB",
  ADV: "ADVERB",
  ...Object.fromEntries(
    ["ADP", "AUX", "CCONJ", "DET", "PART", "PRON", "SCONJ"].map((tag) => [tag, "FUNCTION"] as const),
  ),
};

const COPULAS = new Set(["is", "are", "was", "were"]);
const BEFORE_A_NOUN = new Set(["a", "an", "the", "our", "your", "and", "both", "one", "'", "s"]);
/** How far after a copula its nouns are looked for. */
const MAX_PREDICATE_UNITS = 60;

/** wink-nlp answers whether a word is out of its vocabulary (OOV) only through a document. */
const dictionary = nlp.readDoc("");
const isKnown = (word: string): boolean => !dictionary.isOOV(word);

/** The heads of the list that starts at `start`: "a singer, songwriter and actor". */
function listedHeads(units: readonly TaggedUnit[], start: number): number[] {
  const head = headAfter(units, start);
  if (head === undefined) return [];
  const next = units.at(head + 1);
  const afterNext = units.at(head + 2);
  if (next?.folded === "of" && EMPTY_HEADS.has(units[head].folded)) return listedHeads(units, head + 2);
  const joined = next?.folded === "," || next?.folded === "and";
  const goesOn = afterNext?.tag === "NOUN" || afterNext?.tag === "ADJECTIVE" || afterNext?.folded === "and";
  return joined && goesOn ? [head, ...listedHeads(units, head + 2)] : [head];
}

/** In "is not a drug but a vitamin", what counts follows the "but". */
function predicateHeads(units: readonly TaggedUnit[], copula: number): number[] {
  const rest = units.slice(copula + 1, copula + 1 + MAX_PREDICATE_UNITS);
  const fullStop = rest.findIndex(({ folded }) => folded === ".");
  const sentence = fullStop < 0 ? rest : rest.slice(0, fullStop + 1);
  // The apostrophe is that of "isn't".
  const isDenial = ["not", "'"].includes(sentence.at(0)?.folded ?? "");
  const contrast = isDenial ? sentence.findIndex(({ folded }) => folded === "but") : -1;
  const starts = contrast < 0 ? [0] : [0, contrast + 1];
  return starts
    .filter((start) => opensNounPhrase(rest, start))
    .flatMap((start) => listedHeads(rest, start).map((head) => copula + 1 + head));
}

/** "Is *a tool*" and "is *one of the tools*" do. "Is ideal for tools" and "is sold in shops" do not. */
function opensNounPhrase(units: readonly TaggedUnit[], start: number): boolean {
  const before = units.slice(start, headAfter(units, start));
  const leadsAway = ({ folded, tag }: TaggedUnit, offset: number): boolean =>
    tag === "FUNCTION" &&
    !BEFORE_A_NOUN.has(folded) &&
    before[offset - 1]?.folded !== "one" &&
    !isHyphen(before, offset - 1);
  return before.at(0)?.tag !== "VERB" && !before.some(leadsAway);
}

export const english: Language = {
  code: "en",
  words(text) {
    const tokens = nlp.readDoc(text).tokens();
    // eslint-disable-next-line @typescript-eslint/unbound-method -- wink-nlp tells its helpers apart by identity
    const tags = tokens.out(nlp.its.pos);
    return locateWords(
      text,
      tokens.out().map((word, index) => [word, TAG_OF[tags[index]] ?? "PUNCTUATION"]),
    );
  },
  question: (name) => `What is ${name}?`,
  definingHeads(units) {
    const copula = units.findIndex(({ folded }) => COPULAS.has(folded));
    return copula < 0 ? [] : listedHeads(units.slice(0, copula + MAX_PREDICATE_UNITS), copula + 1);
  },
  wording: {
    ...ENGLISH_WORDS,
    couldBeThisLanguage: (text) => couldBeEnglish(text, (word) => isKnown(word) || isKnown(englishStem(word))),
    scopes: englishScopes,
    predicates: (units) =>
      units.flatMap(({ folded }, copula) => {
        const verb = folded.replace(/n$/, ""); // The first unit of "isn't" is "isn".
        return COPULAS.has(verb) ? { copula, heads: predicateHeads(units, copula) } : [];
      }),
    usualTag(word) {
      const lastPart = word.slice(word.lastIndexOf(" ") + 1);
      const known = [lastPart, englishStem(word)].find(isKnown);
      return known ? (english.words(known).at(0)?.tag ?? "NAME") : "NAME";
    },
    stem: englishStem,
    forms: englishForms,
  },
  privatives: ["vice", "deputy", "assistant", "non", "anti", "pseudo"],
  hearstPatterns: [
    "Y such as X.",
    "such Y as X.",
    "X or other Y.",
    "X and other Y.",
    "Y, including X.",
    "Y, especially X.",
  ],
  classProbes: ["Y such as X.", "X and other Y.", "X is a Y."],
  list: (names) => new Intl.ListFormat("en").format(names),
  listSeparator: /^\s*([,;/]\s*|,?\s*(and|or)\s+)(the\s+)?$/i,
  vagueWords: new Set(
    "other others many several various numerous few most more such same certain including things ones".split(" "),
  ),
  space: " ",
  tokensPerWord: 1,
};
