// The forms that a word of a name takes in running text.
import snowball from "snowball-stemmers";
import { unique } from "../../common/collections.js";
import { baseLanguage, languageName } from "../../common/languages.js";
import { fold } from "../../common/names.js";
import { numbersOf } from "../../common/plurals.js";

/** Folded endings, as `plain/inflected`. */
const ENDINGS: Record<string, string | undefined> = {
  ca: "/s /os a/es ca/ques ga/gues",
  de: "/s /nen",
  es: "/s /es z/ces",
  fr: "/s /x al/aux ail/aux",
  it: "o/i a/e e/i io/i co/chi ca/che go/ghi ga/ghe ia/e",
  ko: "/은 /는 /이 /가 /을 /를 /의 /에 /에서 /에게 /와 /과 /도 /로 /으로 /들 /이다",
  nl: "/s",
  pt: "/s /es ao/oes ao/aes l/is il/is m/ns",
};
/** Their nouns change only in number, and a stemmer would make one word of "casa", "caso" and "casar". */
const NUMBER_ONLY = new Set(["ca", "en", "es", "fr", "it", "pt"]);
/** "As" is no plural of "a". */
const SHORTEST_INFLECTED = 2;
const MAX_REMEMBERED_STEMS = 200_000;

export class Inflection {
  readonly language: string;
  /** Whether two words with one stem are forms of one name. */
  readonly goesByStems: boolean;
  readonly #endings: string[][];
  readonly #stemmer?: snowball.Stemmer;
  readonly #stems = new Map<string, string>();

  constructor(tag: string) {
    this.language = baseLanguage(tag);
    this.#endings = (ENDINGS[this.language]?.split(" ") ?? []).map((pair) => pair.split("/"));
    const name = languageName(tag).toLowerCase();
    const algorithm = snowball.algorithms().find((known) => name.startsWith(known));
    this.#stemmer = algorithm ? snowball.newStemmer(algorithm) : undefined;
    this.goesByStems = algorithm !== undefined && !NUMBER_ONLY.has(this.language);
  }

  /** A folded word, and its forms other than those that only the stemmer knows. */
  formsOf(word: string): string[] {
    if (word === "&" || word === "and") return ["&", "and"];
    if (word.length < SHORTEST_INFLECTED || !/\p{L}$/u.test(word)) return [word];
    const swapped = (from: string, to: string): string[] =>
      word.endsWith(from) ? [word.slice(0, word.length - from.length) + to] : [];
    const forms =
      this.language === "en"
        ? numbersOf(word)
        : this.#endings.flatMap(([plain, inflected]) => [...swapped(plain, inflected), ...swapped(inflected, plain)]);
    return unique([word, ...forms.filter(({ length }) => length >= SHORTEST_INFLECTED)]);
  }

  /** Takes the word as it is written, since the stemmers read accents. The stem is folded. */
  stemOf(word: string): string {
    let stem = this.#stems.get(word);
    if (stem === undefined) {
      if (this.#stems.size === MAX_REMEMBERED_STEMS) this.#stems.clear();
      stem = fold(this.#stemmer?.stem(word.toLowerCase().normalize()) ?? word);
      this.#stems.set(word, stem);
    }
    return stem;
  }
}
