// Whether an English word is used as a noun, by its neighbours alone. Tagging a whole corpus would take minutes.
import { LRUCache } from "lru-cache";
import { english } from "../language/english.js";
import type { Tag } from "../language/language.js";
import { wordSet } from "../language/wording.js";
import type { Passage } from "./passage.js";

const DETERMINERS = wordSet("a an the my your his her its our their every each another no");
const BEFORE_A_VERB = wordSet("i we you they he she who will would can cannot could may might must shall should");
const PLURAL_VERBS = wordSet("are were have do can will may");
const NEGATIONS = wordSet("not t never");
const OBJECTS = wordSet("a an the my your his her its our their it him them us me this these those");

const tags = new LRUCache<string, Tag>({ max: 100_000, memoMethod: (word) => english.wording.usualTag(word) });

/** Of a folded word, out of context. It is NAME for one that the dictionary lacks. */
export function usualTag(word: string): Tag {
  return /^\p{L}/u.test(word) ? tags.memo(word) : "PUNCTUATION";
}

/** `label` is the folded word as the name has it, perhaps in another number. */
export function isUsedAsNoun(passage: Passage, index: number, label: string): boolean {
  const [before, word, after] = [index - 1, index, index + 1].map((near) => passage.folded(near));
  if (passage.hasTellingCapital(index) || passage.words.length === 1) return true;
  const tag = usualTag(word);
  const isDetermined = DETERMINERS.has(before);
  if (tag === "FUNCTION") return isDetermined || (before === "s" && passage.folded(index - 2) === "'");
  // "A good idea" is not about Goods, but "a red car" is about Red.
  if (tag === "ADJECTIVE" || tag === "ADVERB")
    return word === label || (isDetermined && !["NOUN", "NAME", "ADJECTIVE"].includes(usualTag(after)));
  if (isDetermined || word.endsWith("ing")) return true;
  if (BEFORE_A_VERB.has(before) && !DETERMINERS.has(passage.folded(index - 2))) return false;
  if (tag !== "VERB") {
    // As in "trees bear fruit".
    const followsPlural = /[^s]s$/.test(before) && usualTag(before) === "NOUN" && usualTag(`${word}s`) === "VERB";
    return !followsPlural && !(before === "to" && DETERMINERS.has(after));
  }
  if (word.endsWith("s") && (usualTag(after) === "VERB" || PLURAL_VERBS.has(after))) return true;
  const followsSubject = !passage.opensSentence(index) && ["NOUN", "NAME", "ADVERB"].includes(usualTag(before));
  return !(followsSubject || before === "to" || NEGATIONS.has(before) || OBJECTS.has(after));
}
