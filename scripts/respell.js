// Labels as people might type them, to learn what a duplicate looks like.

const UNCHANGED_SHARE = 0.15;
const SHORTEST_SWAPPED_LABEL = 4;

/** Replaces one match, chosen at random. */
function replacingOne(pattern, replace) {
  return (label, random) => {
    const match = random.sample([...label.matchAll(pattern)], 1).at(0);
    if (!match) return label;
    return label.slice(0, match.index) + replace(match[0], label, random) + label.slice(match.index + match[0].length);
  };
}

/** In an unspaced script a character is a word, and changing one is no slip. */
const LETTER = /(?<=\p{Cased})\p{Ll}/gu;

function switchPlural(word) {
  if (/[^s]s$/.test(word)) return word.replace(/ies$/, "y").replace(/(?<=ss|x|[cs]h)es$|s$/, "");
  return /([sxz]|[cs]h)$/.test(word) ? `${word}es` : `${word.replace(/(?<![aeiou])y$/, "ie")}s`;
}

/** "Milk chocolate" gives "chocolate, Milk". */
function lastWordFirst(label) {
  return label.replace(/^(.+) (\S+)$/, "$2, $1");
}

function swapTwoLetters(label, random) {
  const letters = Array.from(label);
  const at = random.below(letters.length - 1);
  if (letters.length < SHORTEST_SWAPPED_LABEL) return label;
  return letters.toSpliced(at, 2, letters[at + 1], letters[at]).join("");
}

function anyLetterOf(label, fallback, random) {
  return random.sample(label.match(LETTER) ?? [fallback], 1)[0];
}

const HABITS = [
  (label) => label.toUpperCase(),
  (label) => label.toLowerCase(),
  (label) => label.replace(/\p{Ll}{3,}$/u, switchPlural),
  lastWordFirst,
  replacingOne(/[ -]/g, () => ""),
  replacingOne(/ /g, () => "-"),
  replacingOne(/ (&|and) /g, (match) => (match === " & " ? " and " : " & ")),
  replacingOne(/ the /g, () => " "),
  replacingOne(/(?<=\p{L}{3})\p{L}(?=\p{L}{2})/gu, (letter) => ` ${letter}`), // splits a long word
];

/** Letters that are swapped, missing, doubled, replaced or extra. */
const SLIPS = [
  swapTwoLetters,
  replacingOne(LETTER, () => ""),
  replacingOne(LETTER, (letter) => letter + letter),
  replacingOne(LETTER, (letter, label, random) => anyLetterOf(label, letter, random)),
  replacingOne(LETTER, (letter, label, random) => letter + anyLetterOf(label, letter, random)),
];

/** Many duplicates are the very label. The rest come of a habit or of a slip, equally often. */
export function respell(label, random) {
  if (random.next() < UNCHANGED_SHARE) return label;
  const ways = random.shuffled(random.next() < 0.5 ? HABITS : SLIPS);
  return ways.map((way) => way(label, random)).find((respelt) => respelt !== label) ?? label;
}
