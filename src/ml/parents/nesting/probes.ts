// What a masked language model takes each term to be a kind of: "[MASK] such as oak" gives "trees".
import { chunks, unique } from "../../../common/collections.js";
import type { MaskedModel } from "../../encoder/masked-model.js";
import { clozeOf } from "../../sets/cloze-patterns.js";
import { stem } from "../taxonomy/wording.js";

/** X stands for the term, and Y for its class, which is masked. */
const PATTERNS = ["Y such as X.", "X and other Y.", "X is a kind of Y."];
const WORDS_PER_PATTERN = 40;
/** Each gap gives a number for every word of the vocabulary, so few are asked at once. */
const LABELS_PER_STEP = 64;
const LONGEST_LABEL = 80;

/** By stem: its probability of being the term's class. Likeliest first. */
export type ClassWords = Map<string, number>;

export async function probeClasses(labels: readonly string[], model: MaskedModel): Promise<ClassWords[]> {
  const found = new Map<string, ClassWords>();
  // A step runs fastest when its texts have one length.
  const shortestFirst = unique(labels).sort((a, b) => a.length - b.length);
  for (const step of chunks(shortestFirst, LABELS_PER_STEP)) {
    const clozes = step.flatMap((label) =>
      PATTERNS.map((pattern) => clozeOf(pattern, "Y", label.slice(0, LONGEST_LABEL).toWellFormed())),
    );
    const guessesByLabel = [...chunks(await model.guess(clozes, WORDS_PER_PATTERN), PATTERNS.length)];
    guessesByLabel.forEach((guesses, index) => {
      const words: ClassWords = new Map();
      for (const { word, probability } of guesses.flat())
        words.set(stem(word), (words.get(stem(word)) ?? 0) + probability / PATTERNS.length);
      found.set(step[index], new Map([...words].sort(([, a], [, b]) => b - a)));
    });
  }
  return labels.map((label) => found.get(label) as ClassWords);
}
