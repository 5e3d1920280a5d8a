import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { NameFinder } from "../../src/common/names.js";
import { readItem } from "../../src/ml/concepts/item.js";
import { Guesser } from "../../src/ml/concepts/untrained/guess.js";
import { chinese } from "../../src/ml/language/chinese.js";
import { english } from "../../src/ml/language/english.js";
import { SEEDED } from "../support/arbitraries.js";

const languageOf = (text) => (/\p{sc=Han}/u.test(text) ? chinese : english);

describe("what a text disowns", () => {
  // [Brackets] mark what is disowned, and {braces} what is not.
  it.each([
    "It is not an [NSAID].",
    "It isn't a [steroid] or an [opioid].",
    "It isn’t a [toy], it is a {tool}.",
    "It is neither a [fruit] nor a [vegetable], but a {fungus}.",
    "It is no longer considered a [planet].",
    "It is not a type of [bird].",
    "It is not a [drug], a [vitamin] or a [herb].",
    "Unlike a [laptop], the {tablet} has no [keyboard].",
    "It is not only a {singer} but also an {actor}.",
    "It is a not-for-profit {organization}.",
    "This is not your average {backpack}.",
    "Don't miss this {backpack}.",
    "A {charger} compatible with most [phones], [tablets] and [laptops].",
    "A {sleeve} for your 13-inch [laptop].",
    "Made of solid [oak], Harlow {tables} last.",
    "It is made from [steel] and is a {pan}.",
    "Are you looking for a {treadmill}?",
    "A gluten-free {bread}. [Butter] not included.",
    "它不是一种常见的[抗生素]，而是{止痛药}。",
    "它并非[小说]。",
    "它不仅是{学校}。",
    "这是适用于[手机]和[平板]的{支架}。",
    "这款{充电器}兼容[笔记本电脑]。",
    "这是由[橡木]制成的{餐桌}。",
    "这是由陈明执导的{电影}。",
    "一种不含[酒精]的{饮料}。",
  ])("%s", (marked) => {
    const item = readItem("X", marked.replaceAll(/[[\]{}]/g, ""), languageOf(marked));
    const remarked = marked.replaceAll(/[[{](.*?)[\]}]/g, (_, phrase) => {
      const [span] = new NameFinder([[phrase, phrase]]).matches(item.units);
      return new Guesser(item).isDisowned(span) ? `[${phrase}]` : `{${phrase}}`;
    });
    expect(remarked).toBe(marked);
  });

  it("spares the name's own head after a relation, but not after a denial", () => {
    const isDisowned = (description) => {
      const item = readItem("Slumber Foam Mattress", description, english);
      return new Guesser(item).isDisowned(item.words.find(({ folded }) => folded === "mattress"));
    };
    expect([isDisowned("A low price for a mattress."), isDisowned("It is not a mattress.")]).toEqual([false, true]);
  });
});

describe("a title's head", () => {
  it.each([
    ["Altura Men's Merino Base Layer Vest - Black, XL", "vest"],
    ["Leather Strap for Pulse Watches", "strap"],
    ["Set of 4 Linen Napkins", "napkins"],
    ["BRAKE DISC 280MM (FRONT)", "disc"],
    ["Senior Buyer, Fresh Produce", "buyer"],
    ["Head of Finance", "head"],
    ["家用电热水壶 1.5L 白色", /水壶$/],
    ["高级会计师（深圳）", /会计师$/],
  ])("%s", (title, head) => {
    const [{ folded }] = new Guesser(readItem(title, title, languageOf(title))).fromTitle();
    expect(folded).toMatch(typeof head === "string" ? new RegExp(`^${head}$`) : head);
  });
});

it("guesses spans of the text, with probabilities, whatever the text", () => {
  const pieces =
    "not |for |a |this |is |made of |sold separately|-free|'t |-|,|.|(|mug |Big |12|不是|制成|的|茶|是|🎁| ".split("|");
  const text = fc.array(fc.constantFrom(...pieces), { maxLength: 12 }).map((picked) => picked.join(""));
  const property = fc.property(text, text, fc.constantFrom(english, chinese), (name, description, language) => {
    const [item, title] = [readItem(name, description, language), readItem(description, description, language)];
    const answers = new Float32Array(item.units.length);
    for (const { first, last, score } of [
      ...new Guesser(item).fromDescription(answers),
      ...new Guesser(title).fromTitle(),
    ])
      expect([first >= 0, first <= last, last < item.units.length, score >= 0, score < 1]).not.toContain(false);
  });
  fc.assert(property, { ...SEEDED, numRuns: 200 });
});

describe("telling the language", () => {
  it.each([
    "Ein Kochtopf aus Edelstahl mit Deckel.",
    "La Loire est un fleuve de France.",
    "Zapatillas de running para hombre",
    "Helsinki on Suomen pääkaupunki ja suurin kaupunki.",
    "Москва — столица России.",
    "东京は日本の首都です。",
  ])("%s is neither English nor Chinese", (text) => {
    expect([english, chinese].map(({ wording }) => wording.couldBeThisLanguage(text))).toEqual([false, false]);
  });

  it.each([
    ["Acme is a company that makes anvils.", true, false],
    ["Café de Flore is a coffeehouse in Paris, on the Rive Gauche.", true, false],
    ["Mapo tofu (麻婆豆腐) is a spicy dish from the west of China.", true, false],
    ["Zorvex KX-40 Nikkor Los Angeles", true, false],
    ["云帆是一部历史小说。", false, true],
    ["ThinkPad X1是一款笔记本电脑。", false, true],
  ])("%s", (text, ...expected) => {
    expect([english, chinese].map(({ wording }) => wording.couldBeThisLanguage(text))).toEqual(expected);
  });
});
