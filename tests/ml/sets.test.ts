import { expect, test } from "vitest";
import { loadLanguage } from "../../src/ml/language/supported.js";
import { bagsPart, EMPTY_BAG, readBagsPart, wordBag } from "../../src/ml/sets/bags.js";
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
