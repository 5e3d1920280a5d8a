import fc from "fast-check";
import { expect, it } from "vitest";
import { chinese } from "../../src/ml/language/chinese.js";
import { english } from "../../src/ml/language/english.js";
import { knownKeys } from "../../src/ml/terms/candidates.js";
import { keyOf, labellerLike } from "../../src/ml/terms/forms.js";
import { kinshipTo } from "../../src/ml/terms/kinship.js";
import { TermSurvey } from "../../src/ml/terms/survey.js";
import { SEEDED } from "../support/arbitraries.js";

const conceptsOf = (labels) => labels.map((label, id) => ({ id, label, parentIds: [] }));

function surveyOf(labels, texts, language = english) {
  const survey = new TermSurvey(language, knownKeys(conceptsOf(labels)));
  texts.forEach((text, id) => survey.read({ id, text }));
  return survey.phrases;
}

it("takes no inflection or spacing of a known name for a new phrase", () => {
  const text = "The mouse ate egg-plants, leaves and an eggplant. Geese and mercury were near the barn.";
  const phrases = surveyOf(["Mice", "Egg Plants", "leaf", "goose", "Mercury (metal)"], [text]);
  const spellings = [...phrases.values()].flatMap(({ spellings }) => [...spellings.keys()]);
  expect(spellings).toEqual(["barn"]);
});

it("counts a phrase's places beside and under known concepts", () => {
  const phrases = surveyOf(
    ["fruit", "apple"],
    [
      "They sell fruits such as quinces. The quince is hard.",
      "We grow apples, quinces and other fruits. We own a barn.",
    ],
  );
  expect(phrases.get(keyOf("quince"))).toMatchObject({ count: 3, documentCount: 2, besideKnown: 1, underKnown: 2 });
  expect(phrases.get(keyOf("barn"))).toMatchObject({ count: 1, besideKnown: 0, underKnown: 0, nearKnown: 0 });
});

it("reads Chinese lists and patterns", () => {
  const phrases = surveyOf(["水果", "苹果"], ["市场上有苹果、香蕉等水果。"], chinese);
  expect(phrases.get("香蕉")).toMatchObject({ besideKnown: 1, underKnown: 1, named: 0 });
});

it.each([
  [["apple", "sweet potato"], ["black beans"], "black bean"],
  [["apple", "sweet potato"], ["molasses"], "molasses"],
  [["biology"], ["physics"], "physics"],
  [["Apples", "Sweet Potatoes"], ["black bean", "black beans"], "Black Beans"],
  [["Apples", "Sweet potatoes"], ["brown rice"], "Brown rice"],
])("beside %j, words %j as %s", (labels, spellings, label) => {
  expect(labellerLike(labels, english)(spellings)).toBe(label);
});

it("finds a phrase's kin in WordNet, and takes no place for a kind", () => {
  const kinshipOf = kinshipTo(conceptsOf(["cheese", "brie", "city"]));
  expect(kinshipOf("Camembert")).toMatchObject({ usualIsKind: 1, usualSiblings: Math.log(2) });
  expect(kinshipOf("Paris")).toMatchObject({ isAlsoName: 1, anyIsKind: 0 });
});

it("quotes each example from its document, in well-formed text, and offers no known name", () => {
  const piece = fc.constantFrom(
    "apples",
    "dried",
    "quince",
    "Paris",
    "🍑".repeat(70),
    "crème",
    ", ",
    " and ",
    " ",
    " ",
    "-",
    ". ",
    "\n",
  );
  const texts = fc.array(
    fc.array(piece, { maxLength: 40 }).map((pieces) => pieces.join("")),
    { maxLength: 3 },
  );
  let checked = 0;
  const property = fc.property(texts, (documents) => {
    for (const { best, count, documentCount } of surveyOf(["Apple"], documents).values()) {
      const { span, before, after } = best.example;
      const quoted = documents[best.documentId].slice(span.start - before.length, span.end + after.length);
      expect(before + span.text + after).toBe(quoted);
      expect(quoted.isWellFormed()).toBe(true);
      expect(span.text).not.toBe("apples");
      expect(documentCount).toBeLessThanOrEqual(Math.min(count, documents.length));
      checked++;
    }
  });
  fc.assert(property, SEEDED);
  expect(checked).toBeGreaterThan(20);
});
