import { describe, expect, it } from "vitest";
import { NameFinder } from "../../src/common/names.js";
import { bestThreshold } from "../../src/ml/concepts/evaluation.js";
import { foldSpan, readItem } from "../../src/ml/concepts/item.js";
import { LinkIndex, tallyLinks } from "../../src/ml/concepts/link-rates.js";
import { prune } from "../../src/ml/concepts/mrc-ce.js";
import { predict, trainForest } from "../../src/ml/forest.js";
import { chinese } from "../../src/ml/language/chinese.js";
import { english } from "../../src/ml/language/english.js";
import { Random } from "../../src/ml/random.js";

describe("the pruner", () => {
  function kept(text, phrases, { language = english, pairs = [] } = {}) {
    const passage = readItem("X", text, language);
    const candidates = phrases.map((phrase) => {
      const [span] = new NameFinder([[phrase, phrase]]).matches(passage.units);
      return { ...span, phrase, folded: foldSpan(passage, span), endProbability: 0.1 };
    });
    return prune(passage, candidates, pairs).map(({ phrase }) => phrase);
  }

  it("drops the bare half of an exclusive pair", () => {
    expect(kept("She is the vice president.", ["president", "vice president"])).toEqual(["vice president"]);
    expect(kept("他是学院的副院长。", ["院长", "副院长"], { language: chinese })).toEqual(["副院长"]);
    expect(kept("It is a fruit or a vegetable.", ["vegetable", "fruit"], { pairs: [["Fruit", "Vegetable"]] })).toEqual([
      "vegetable",
    ]);
  });

  it("drops a bare modifier", () => {
    expect(kept("It is a railway station.", ["railway", "railway station", "station"])).toEqual([
      "railway station",
      "station",
    ]);
  });

  it("drops a span led or ended by a function word", () => {
    expect(kept("It is ancient costume drama of note.", ["is ancient costume drama", "drama of", "drama"])).toEqual([
      "drama",
    ]);
  });
});

it("chooses a threshold that counts spans which nobody judged against it", () => {
  const spans = (count, score, verdict) => Array.from({ length: count }, () => ({ score, verdict }));
  // Going below 0.3 would find one more right span, for five that nobody asked for.
  const judged = [...spans(20, 0.9, "right"), ...spans(1, 0.3, "right"), ...spans(5, 0.3, "unjudged")];
  expect(bestThreshold(judged, 21).threshold).toBeGreaterThan(0.3);
});

it("tallies how often a mentioned concept is the entity's own, and lets no entity vouch for itself", () => {
  const index = new LinkIndex(
    tallyLinks([
      { description: "An album by a band.", concepts: ["Album"] },
      { description: "A band with one album.", concepts: ["band"] },
      { description: "A live album.", concepts: ["album"] },
    ]),
  );
  const item = readItem("X", "A band with one album.", english);
  const about = (own) => index.about(item, own).spans.map((span) => foldSpan(item, span));
  expect(index.about(item).tallyOf("album")).toEqual({ mentions: 3, links: 2 });
  expect([about(), about(new Set(["band"]))]).toEqual([["band", "album"], ["album"]]);
});

it("a forest learns an interaction, and gives noise little importance", () => {
  const random = new Random(1);
  const groups = Array.from({ length: 600 }, () => {
    const features = [random.next(), random.next(), random.next()];
    return [{ features, positive: features[0] > 0.5 !== features[1] > 0.5 }];
  });
  const { importances, outOfBag } = trainForest(groups, 50, random);
  const right = groups.filter(
    ([example], index) => predict(outOfBag[index], example.features) > 0.5 === example.positive,
  );
  expect(right.length).toBeGreaterThan(560);
  expect(importances[2]).toBeGreaterThanOrEqual(0);
  expect(importances[2]).toBeLessThan(0.15);
});
