import { expect, test } from "vitest";
import { loadLanguage } from "../../src/ml/language/supported.js";
import { bagsPart, EMPTY_BAG, readBagsPart, wordBag } from "../../src/ml/sets/bags.js";
import { contextFit, rankNames } from "../../src/ml/sets/cgexpan.js";
import { PhraseMiner } from "../../src/ml/sets/mining.js";
import { MAX_UNINDEXED, WordSearch } from "../../src/ml/sets/unindexed.js";

test("mines a common noun that stands in one list, before one that only recurs", async () => {
  const miner = new PhraseMiner(await loadLanguage("en"));
  miner.read("The way is long. The way is hard. They sell mutton, veal and pork in a shop.");
  expect(miner.phrases()).toEqual(["mutton", "veal", "pork", "way"]);
});

test("reads back the bags that it stores, empty ones too", () => {
  const bags = [wordBag("salt and salt"), EMPTY_BAG, wordBag("北京大学")];
  expect(readBagsPart(bagsPart(bags))).toEqual(bags);
});

test("of too many entities without an index, chooses those that share words with the seeds", async () => {
  const bolts = Array.from({ length: 2 * MAX_UNINDEXED }, (_, size) => ({ name: `Bolt M${size}` }));
  const teas = ["Assam", "Sencha", "Oolong"].map((name) => ({ name, description: "Loose tea leaves." }));
  const lastBolt = bolts[bolts.length - 1];
  const chosen = (await WordSearch.over([...bolts, ...teas])).choose([teas[0]], [lastBolt.name]);
  expect([...teas, lastBolt].filter((entity) => !chosen.has(entity))).toEqual([]);
  expect(chosen.size).toBeLessThanOrEqual(MAX_UNINDEXED + 1);
});

test("fits an entity to a class by its five best contexts, each against its best pattern", () => {
  const patterns = [Float32Array.of(1, 0), Float32Array.of(0, 1)];
  const contexts = [0.1, 0.9, 0.2, 0.5, 0.7, 0.8, 0.6].map((fit, index) =>
    patterns[index % 2].map((value) => fit * value),
  );
  expect(contextFit(contexts, patterns)).toBeCloseTo(0.7);
});

test("takes the members' favourite name, and as negative ones those that every seed likes less", () => {
  const fits = {
    metals: [0.2, 0.2, 0.2],
    states: [0.9, 0.8, 0.9],
    rivers: [0.5, 0.9, 0.5],
    "southern states": [0.7, 0.7, 0.7],
  };
  const ranked = rankNames(
    Object.keys(fits),
    { seeds: [0, 1], members: [0, 1, 2] },
    (entity, name) => fits[name][entity],
  );
  expect(ranked).toEqual({ positive: "states", negatives: ["metals"] });
});
