import model from "wink-eng-lite-web-model";
import winkNLP from "wink-nlp";
import { headAfter, type Language, locateWords, type Tag, type TaggedUnit } from "./language.js";

const nlp = winkNLP(model, ["pos"]);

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
/** "A type of bird" is a bird. */
const EMPTY_HEADS = new Set(["type", "kind", "form", "sort", "variety", "species", "member", "class", "group"]);

/** The heads of the list that starts at `start`: "a singer, songwriter and actor". */
function listedHeads(units: readonly TaggedUnit[], start: number): number[] {
  const head = headAfter(units, start);
  if (head === undefined) return [];
  const [next, afterNext] = [units.at(head + 1), units.at(head + 2)];
  if (next?.folded === "of" && EMPTY_HEADS.has(units[head].folded)) return listedHeads(units, head + 2);
  const joined = next?.folded === "," || next?.folded === "and";
  const goesOn = afterNext?.tag === "NOUN" || afterNext?.tag === "ADJECTIVE" || afterNext?.folded === "and";
  return joined && goesOn ? [head, ...listedHeads(units, head + 2)] : [head];
}

export const english: Language = {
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
    return copula < 0 ? [] : listedHeads(units.slice(0, copula + 60), copula + 1);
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
  siblingProbe: "X, Y, and others.",
  list: (names) => new Intl.ListFormat("en").format(names),
  listSeparator: /^\s*([,;/]\s*|,?\s*(and|or)\s+)(the\s+)?$/i,
  vagueWords: new Set(
    "other others many several various numerous few most more such same certain including things ones".split(" "),
  ),
  space: " ",
  tokensPerWord: 1,
};
