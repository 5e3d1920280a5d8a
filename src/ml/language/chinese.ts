import { Jieba } from "@node-rs/jieba";
import { dict } from "@node-rs/jieba/dict.js";
import { CHINESE_WORDS, chinesePredicates, chineseScopes, couldBeChinese } from "./chinese-wording.js";
import { isNominal, type Language, locateWords, type Tag } from "./language.js";

const jieba = Jieba.withDict(dict);

/** By jieba's tag, or else its first letter. */
const TAG_OF: Record<string, Tag | undefined> = {
  ...Object.fromEntries(["nr", "nrt", "nrfg", "ns", "nt", "nz", "eng"].map((tag) => [tag, "NAME"] as const)),
  ...Object.fromEntries(["n", "vn", "j", "l", "i", "s", "k", "x"].map((tag) => [tag, "NOUN"] as const)),
  a: "ADJECTIVE",
  b: "ADJECTIVE",
  z: "ADJECTIVE",
  m: "NUMBER",
  t: "NUMBER",
  v: "VERB",
  d: "ADVERB",
};

const CLAUSE_ENDS = new Set([",", "、", "。", ";"]);
const COPULAS = new Set(["是", "为", "系"]);
/** Numeral and measure word, which work as an article. */
const ARTICLE = /^一.$/u;

function tagOf(word: string, tag: string): Tag {
  if (!/[\p{L}\p{N}]/u.test(word)) return "PUNCTUATION";
  if (COPULAS.has(word) || (tag === "m" && ARTICLE.test(word))) return "FUNCTION";
  return TAG_OF[tag] ?? TAG_OF[tag[0]] ?? "FUNCTION";
}

export const chinese: Language = {
  code: "zh",
  words: (text) =>
    locateWords(
      text,
      jieba.tag(text, true).map(({ word, tag }) => [word, tagOf(word, tag)]),
    ),
  question: (name) => `${name}是什么？`,
  /** A head ends its clause: one with a copula, or a bare noun phrase as in "周旭，教授，博士生导师". */
  definingHeads(units) {
    const heads: number[] = [];
    let clauseStart = 0;
    for (let end = 0; end <= units.length; end++) {
      const mark = units.at(end)?.folded ?? "。";
      if (!CLAUSE_ENDS.has(mark)) continue;
      const clause = units.slice(clauseStart, end);
      const copula = clause.findIndex(({ folded, tag }) => tag === "FUNCTION" && COPULAS.has(folded));
      // In "作者是…" the subject is something else than the entity.
      const isAboutEntity = copula === 0 || (copula > 0 && clauseStart === 0);
      const isBare = clauseStart > 0 && clause.every(isNominal);
      if (clause.at(-1)?.tag === "NOUN" && (isAboutEntity || isBare)) heads.push(end - 1);
      if (mark === "。" && heads.length > 0) break;
      clauseStart = end + 1;
    }
    return heads;
  },
  wording: {
    ...CHINESE_WORDS,
    couldBeThisLanguage: couldBeChinese,
    scopes: chineseScopes,
    predicates: chinesePredicates,
    usualTag: (word) => chinese.words(word).at(-1)?.tag ?? "NAME",
    // A compound ends in its head, which mostly has two characters.
    stem: (word) => Array.from(word).slice(-2).join(""),
    forms: (phrase) => [phrase],
  },
  privatives: ["副", "非", "伪"],
  hearstPatterns: ["X等Y。", "Y，例如X。", "X或其他Y。", "X和其他Y。", "Y，包括X。", "Y，尤其是X。"],
  classProbes: ["X等Y。", "X是一种Y。"],
  list: (names) => names.join("、"),
  listSeparator: /^\s*([、，,和与及或]|以及)\s*$/,
  vagueWords: new Set(["其他", "其它", "主要", "许多", "部分", "方面"]),
  space: "",
  tokensPerWord: 2,
};
