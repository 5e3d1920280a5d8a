// A regular expression, for Postgres, that finds every text in which the linker could find one of some names.
import { append, memoised, range, unique } from "../../common/collections.js";
import { fold } from "../../common/names.js";
import { Inflection } from "./inflection.js";
import { spellingsOf } from "./name-index.js";
import { Passage } from "./passage.js";

/** The rest of a name would make the pattern slower, and no more telling. */
const MAX_WORDS = 3;
const MAX_LETTERS = 12;
/** The characters that may fold to others: the alphabets and symbols, and the ligatures and wide forms. */
const FOLDING = [...range(0x2200), ...range(0x500).map((offset) => 0xfb00 + offset)];
const ACCENTS = String.raw`[\u0300-\u036f]*`;

/** By what they fold to. */
const charactersFolded = memoised(() => {
  const byFolded = new Map<string, string[]>();
  for (const character of FOLDING.map((code) => String.fromCharCode(code)))
    append(byFolded, fold(character), character);
  return byFolded;
});

const escaped = (character: string): string => character.replace(/[^\p{L}\p{N}\P{ASCII}]/u, String.raw`\$&`);

export function patternOfNames({ names, language }: { names: string[]; language: string }): string {
  const inflection = new Inflection(language);
  const patterns = unique(names.flatMap(spellingsOf)).map((name) => {
    const spelling = new Passage(name);
    const words = spelling.words.slice(0, MAX_WORDS).map(({ folded }, index) => {
      const stem = inflection.goesByStems ? [sharedStart(folded, inflection.stemOf(spelling.written(index)))] : [];
      const forms = unique([...inflection.formsOf(folded), ...stem]);
      // What begins with a shorter form is found by that.
      const starts = forms.filter((form) => !forms.some((other) => other !== form && form.startsWith(other)));
      return `(?:${starts.map(patternOfWord).join("|")})`;
    });
    return words.join(String.raw`\S*\s*`);
  });
  return unique(patterns).filter(Boolean).join("|");
}

/** A stemmer may change the last letter of what it keeps: "boom" and "bomen" both give "bom". */
function sharedStart(word: string, stem: string): string {
  let length = 0;
  while (length < Math.max(2, stem.length - 1) && length < word.length && stem[length] === word[length]) length++;
  return word.slice(0, Math.max(1, length)).replace(/\p{Surrogate}$/u, "") || word;
}

function patternOfWord(folded: string): string {
  const byFolded = charactersFolded(undefined);
  const ligatures = [...byFolded].filter(([spelt]) => /^[a-z]{2,}$/.test(spelt));
  const letters = Array.from(folded).slice(0, MAX_LETTERS);
  return letters.reduceRight((rest, letter, place) => {
    const plain = `[${unique([letter, ...(byFolded.get(letter) ?? [])])
      .map(escaped)
      .join("")}]${ACCENTS}${rest}`;
    // One character may stand for several letters, as ß and ﬁ do. What follows it is not looked at.
    const ahead = letters.slice(place).join("");
    const joined = ligatures.flatMap(([spelt, characters]) =>
      spelt.startsWith(ahead.slice(0, spelt.length)) ? characters : [],
    );
    return joined.length > 0 ? `(?:${plain}|[${joined.join("")}])` : plain;
  }, "");
}
