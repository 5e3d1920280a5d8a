import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { type Linkable, Linker } from "../../src/ml/linking/linker.js";

/** A thing is "name|synonym: context", and an entity's starts with @. Each link is "words=place in the list". */
function links(things: string[], text: string, language = "en"): string {
  const linkables = things.map((thing, id): Linkable => {
    const [names, context = ""] = thing.replace(/^@/, "").split(": ");
    return { id, kind: thing.startsWith("@") ? "entity" : "concept", names: names.split("|"), context };
  });
  const found = new Linker(linkables, language).link(text);
  return found.map(({ start, end, id }) => `${text.slice(start, end)}=${id}`).join(", ");
}

describe("forms", () => {
  test.each([
    [["Mouse", "Children", "Knives"], "The mice's child had a knife.", "mice=0, child=1, knife=2"],
    [["Body of water", "Ice cream"], "Bodies of water, and ice-creams.", "Bodies of water=0, ice-creams=1"],
    [["Cars|Automobile", "Salt & pepper"], "An automobile, salt and pepper.", "automobile=0, salt and pepper=1"],
    [["News", "Plane"], "A new plan.", ""],
    [["Mercury (planet)", "Other"], "The other one is Mercury.", "Mercury=0"],
    [["@New York", "@New York Times", "@York"], "The New York Times is sold in York.", "New York Times=1, York=2"],
    [["Ice cream"], "It is ice\n\ncream is not.", ""],
    [["@William", "@iPhone"], "Both Williams and William's son have iPhones.", "William=0, iPhones=1"],
  ])("%j in %j", (things, text, expected) => expect(links(things, text)).toBe(expected));

  test.each([
    ["de", ["Apfel", "Rotes Haus", "Essen"], "Wir essen Äpfel in roten Häusern.", "Äpfel=0, roten Häusern=1"],
    ["fr", ["Cheval", "Pomme de terre", "Pâtes"], "Chevaux, pommes de terre et pâtés.", "Chevaux=0, pommes de terre=1"],
    ["es", ["Luz", "Canción", "Casa"], "En este caso, luces y canciones.", "luces=0, canciones=1"],
    ["ru", ["@Москва", "Книга"], "В Москве много книг.", "Москве=0, книг=1"],
    ["ko", ["@서울"], "나는 서울에서 산다.", "서울에서=0"],
    ["zh", ["@北京", "@北京大学", "苹果"], "他在北京大学吃苹果。", "北京大学=1, 苹果=2"],
    ["ja", ["@京都"], "東京都から京都へ行く。", "京都=0"],
  ])("in %s", (language, things, text, expected) => expect(links(things, text, language)).toBe(expected));
});

describe("case and parts of speech", () => {
  test.each([
    [["@Turkey"], "They eat turkey in Turkey.", "Turkey=0"],
    [["Turkey: Countries"], "They eat turkey in Turkey.", "Turkey=0"],
    [["Turkey: Poultry"], "They eat turkey in Turkey.", "turkey=0"],
    [["Turkey: Poultry", "Turkey: Countries"], "They eat turkey in Turkey.", "turkey=0, Turkey=1"],
    [["@US", "IT: Departments"], "Tell us if it is IT in the US.", "IT=1, US=0"],
    [["MILK: DAIRY PRODUCTS"], "Buy some milk.", "milk=0"],
    [["May: Months", "Wills: Law", "Cans"], "May I? You may, and we will if we can.", ""],
    [["May: Months", "Wills: Law", "Cans"], "In May his will was in a can.", "May=0, will=1, can=2"],
    [["Bears"], "Trees bear fruit, and I cannot bear it. A bear sleeps. Bears swim.", "bear=0, Bears=0"],
    [["Vitamin A"], "Take one vitamin a day, such as vitamin A.", "vitamin A=0"],
    [["@Lotus", "@Nero"], "They read The Blue Lotus to the Emperor Nero.", "Nero=1"],
    [["Goods"], "A good idea is to sell goods.", "goods=0"],
    [["@York", "@Paris"], "He met Paris Hilton in New York.", ""],
    [["@Obama", "Apples"], "Growing Apples At Home\nThey met President Obama.", "Apples=1, Obama=0"],
  ])("%j in %j", (things, text, expected) => expect(links(things, text)).toBe(expected));
});

describe("namesakes", () => {
  const mercury = ["Mercury: Planets\nIt orbits the Sun", "Mercury: Metals\nA toxic liquid", "Venus: Planets"];
  const bank = ["Bank: Finance\nIt lends money and takes deposits", "Bank: Landforms\nThe land beside a river"];

  test.each([
    [mercury, "Mercury is orbiting fast.", "Mercury=0"],
    [mercury, "Mercury is toxic.", "Mercury=1"],
    [mercury, "Mercury is smaller than Venus.", "Mercury=0, Venus=2"],
    [mercury, "Mercury is interesting.", ""],
    [bank, "She deposited it at the bank.", "bank=0"],
    [bank, "The river burst its banks.", "banks=1"],
    [bank, "He went to the bank.", ""],
    [["Apples: Fruit", "@Apple: Companies"], "She ate an apple and sued Apple.", "apple=0, Apple=1"],
  ])("%#: %j in %j", (things, text, expected) => expect(links(things, text)).toBe(expected));

  test.each([
    [["@Niels Bohr"], "Bohr? Niels Bohr was Danish. Later Bohr's son met Harald Bohr.", "Niels Bohr=0, Bohr=0"],
    [
      ["@George Washington", "@Washington"],
      "George Washington won, so Washington ruled.",
      "George Washington=0, Washington=0",
    ],
    [
      ["@Marie Curie", "@Pierre Curie"],
      "Marie Curie met Pierre Curie, and Curie won.",
      "Marie Curie=0, Pierre Curie=1",
    ],
    [
      ["@Harvard University", "@North Korea"],
      "Harvard University is far from North Korea. The University studies Korea.",
      "Harvard University=0, North Korea=1",
    ],
    [
      ["@Bill Clinton", "@British English"],
      "Bill Clinton likes British English, but Clinton is not English.",
      "Bill Clinton=0, British English=1, Clinton=0",
    ],
  ])("surnames: %j in %j", (things, text, expected) => expect(links(things, text)).toBe(expected));
});

test("links are in order and apart, and a linker that was edited links as a new one does", () => {
  const word = fc.constantFrom("cat", "Cats", "New", "York", "the", "US", "猫", "é", "😀", "-", "'", "\n");
  const phrase = (maxLength: number) => fc.array(word, { maxLength }).map((words) => words.join(" "));
  const thing = fc.record({
    id: fc.nat(5),
    kind: fc.constantFrom("concept" as const, "entity" as const),
    names: fc.array(phrase(3), { maxLength: 2 }),
    context: phrase(4),
  });
  const holds = fc.property(fc.array(thing), phrase(30), (things, text) => {
    const found = new Linker(things).link(text);
    found.forEach(({ start, end }, index) => {
      expect(start).toBeGreaterThanOrEqual(found[index - 1]?.end ?? 0);
      expect(text.slice(start, end)).toMatch(/^\S(.*\S)?$/su);
    });
    const latest = new Map(things.map((one) => [one.kind + one.id, one]));
    expect(new Linker(latest.values()).link(text)).toEqual(found);
  });
  fc.assert(holds, { seed: 1, numRuns: 100 });
});
