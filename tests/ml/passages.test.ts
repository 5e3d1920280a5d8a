import fc from "fast-check";
import { expect, it } from "vitest";
import { descriptionGrams } from "../../src/ml/classes/ngrams.js";
import { chooseToEncode, passagesOf } from "../../src/ml/tags/passages.js";

const PARTS = [
  "Word ",
  "word",
  ". ",
  "\n",
  "\n\n",
  " ",
  "火山。",
  "🌋",
  "x".repeat(700),
  "a b ".repeat(200),
  "山".repeat(600),
];

it("cuts any text into short, well-formed passages that hold all of it, in order", () => {
  const texts = fc.array(fc.constantFrom(...PARTS), { maxLength: 30 }).map((parts) => parts.join(""));
  fc.assert(
    fc.property(texts, (text) => {
      const passages = passagesOf(text).map(({ start, end }) => text.slice(start, end));
      expect(passages.join("").replaceAll(/\s/g, "")).toBe(text.replaceAll(/\s/g, ""));
      for (const passage of passages) expect([passage.isWellFormed(), passage.length < 700]).toEqual([true, true]);
    }),
    { seed: 1, numRuns: 100 },
  );
});

it("encodes few passages of a book, and among them one that is new, wherever it stands", () => {
  for (const place of [1, 1500, 2999]) {
    const passages = Array.from({ length: 3000 }, (_, index) =>
      descriptionGrams(index === place ? "Lava ran down the mountain" : "The king took a pawn"),
    );
    const chosen = chooseToEncode(passages);
    expect(chosen).toHaveLength(32);
    expect(chosen).toEqual(expect.arrayContaining([0, place]));
  }
});
