import fc from "fast-check";
import { beforeAll, describe, expect, it } from "vitest";
import { foldName, spacedName } from "../../src/common/names.js";
import { isSameName, meantBy } from "../../src/common/same-name.js";
import { foldedPattern, searchForm, searchForms } from "../../src/common/search-forms.js";
import { groupSpellings } from "../../src/ml/parents/spelling/group-spellings.js";
import { clearMatch } from "../../web/src/ui/clear-match.js";
import { SEEDED } from "../support/arbitraries.js";
import { succeeded } from "../support/client.js";
import { useServer } from "../support/server.js";

const LETTERS = [..."aeouthAEéèâüÖåøæłđþıİßσςйё1٣۴أايیكکةשםかがカガー茶 .(-", "بَ", "שָׁ", "ب\u200cه", "ｶﾞ", "ｷ"];
const names = fc
  .array(fc.constantFrom(...LETTERS), { minLength: 1, maxLength: 8 })
  .map((letters) => letters.join("").trim())
  .filter(Boolean);
const RUNS = { ...SEEDED, numRuns: 1000 };

describe("the same name", () => {
  it.each([
    ["Pâtés", "Pâtes", false],
    ["Dứa", "Dừa", false],
    ["Cá kho", "Cá khô", false],
    ["PÂTÉS", "pates", true],
    ["Electroménager", "Électroménager", true],
    ["Зеленый чай", "Зелёный чай", true],
    ["Điều hòa", "Điều hoà", true],
    ["İç giyim", "iç giyim", true],
    ["Cărţi", "Cărți", true],
  ])("%s and %s: %s", (one, other, expected) => {
    expect([isSameName(one, other), isSameName(other, one)]).toEqual([expected, expected]);
  });

  it("is whatever differs only in case or in how it is encoded, and an exact spelling always wins", () => {
    const property = fc.property(names, fc.nat(), (name, place) => {
      expect(isSameName(name, name.normalize("NFD"))).toBe(true);
      expect(isSameName(name, name.toUpperCase())).toBe(true);
      const bare = name.normalize("NFD").replaceAll(/[\u0300-\u036f]/g, "");
      expect(isSameName(name, bare)).toBe(true);
      const rivals = [`${name}e`, `${name}é`, `${name}è`];
      expect(meantBy(rivals[place % 3], rivals, String)).toEqual([rivals[place % 3]]);
      expect(meantBy(`${bare}e`, rivals.slice(1), String)).toEqual([]);
    });
    fc.assert(property, RUNS);
  });

  it("keeps a list's terms apart", () => {
    expect(groupSpellings(["Pâtes", "Pâtés", "pâtés", "pates"])).toEqual([
      [0, 3],
      [1, 2],
    ]);
  });

  it("is the one that a picker chooses", () => {
    const pick = (text, ...values) =>
      clearMatch(
        text,
        values.map((value) => ({ node: value, match: { value } })),
      );
    expect(pick("pâtés", "Pâtes", "Pâtés")).toBe("Pâtés");
    expect(pick("pates", "Pâtes", "Pâtés")).toBeUndefined();
    expect(pick("pâtés", "Pâtes")).toBeUndefined();
    expect(pick("kuehl", "Kühlschränke")).toBe("Kühlschränke");
  });
});

it("folds for a search once and for all, and its pattern finds every word in what is stored", () => {
  const property = fc.property(names, (name) => {
    expect(searchForm(searchForm(name))).toBe(searchForm(name));
    expect(searchForms(name.normalize("NFD"))).toEqual(searchForms(name));
    const stored = ` ${spacedName(foldName(name))}`;
    for (const word of searchForm(name).split(" ")) expect(stored).toMatch(new RegExp(` ${foldedPattern(word)}`));
  });
  fc.assert(property, RUNS);
});

describe.each([
  ["in memory", {}],
  ["in the database", { TAXOGRAFT_MAX_MEMORY_MB: "0" }],
])("a search %s", (_, settings) => {
  const api = useServer(settings);
  const LABELS = {
    de: ["Kühlschränke", "Süßwaren", "Damenschuhe", "Schuhe", "Schuhe für Kinder", "Mueller Milch", "Kräutertee"],
    en: ["Catering", "Ring binders", "Blush", "Blue paint"],
    fr: ["Pâtes", "Pâtés", "Œufs frais"],
    ar: ["أحذية رياضية", "مَكْتَبَة", "ملابس الأطفال"],
    fa: ["کیف ۱۲۳", "کتاب\u200cهای درسی"],
    he: ["סְפָרִים"],
    ja: ["ﾊﾞｯｸﾞ", "りんご"],
    tr: ["Işıklar"],
    pl: ["Łóżka"],
    da: ["Smørrebrød", "Æbler"],
  };
  let graph;
  beforeAll(async () => {
    graph = await api.createGraph();
    const concepts = Object.entries(LABELS).flatMap(([language, labels]) =>
      labels.map((label, index) => `<urn:${language}${index}> a s:Concept ; s:prefLabel "${label}"@${language} .`),
    );
    const turtle = ["@prefix s: <http://www.w3.org/2004/02/skos/core#> .", ...concepts].join("\n");
    succeeded(await api.import(graph, turtle, { filename: "names.ttl" }));
    for (const name of ["Kühlbox", "Blush", "مَكْتَبَة", "ﾊﾞｯｸﾞ"]) await api.commit("createEntity", { graph, name });
  });

  it.each([
    ["kuehl", ["Kühlschränke"]],
    ["kuhl", ["Kühlschränke"]],
    ["suess", ["Süßwaren"]],
    ["müll", ["Mueller Milch"]],
    ["schuhe", ["Schuhe", "Schuhe für Kinder", "Damenschuhe"]],
    ["schraenke", ["Kühlschränke"]],
    ["tee", ["Kräutertee"]],
    ["ring", ["Ring binders"]],
    ["blue", ["Blue paint"]],
    ["pâtés", ["Pâtés", "Pâtes"]],
    ["pâtes", ["Pâtes", "Pâtés"]],
    ["oeuf", ["Œufs frais"]],
    ["احذ", ["أحذية رياضية"]],
    ["مكتبه", ["مَكْتَبَة"]],
    ["اطفال", ["ملابس الأطفال"]],
    ["كيف 12", ["کیف ۱۲۳"]],
    ["کتابها", ["کتاب\u200cهای درسی"]],
    ["ספר", ["סְפָרִים"]],
    ["ばっぐ", ["ﾊﾞｯｸﾞ"]],
    ["ﾘﾝｺﾞ", ["りんご"]],
    ["isik", ["Işıklar"]],
    ["loz", ["Łóżka"]],
    ["smoer", ["Smørrebrød"]],
    ["aeb", ["Æbler"]],
    ["(", []],
  ])("finds %s", async (text, labels) => {
    const { search } = await api.graph(graph, `search(text: "${text}") { edges { match { value } } }`);
    expect(search.edges.map(({ match }) => match.value)).toEqual(labels);
  });

  it.each([
    ["kuehl", ["Kühlbox"]],
    ["blue", []],
    ["مكتب", ["مَكْتَبَة"]],
    ["ばっぐ", ["ﾊﾞｯｸﾞ"]],
  ])("finds the entity %s", async (text, expected) => {
    const { entities } = await api.graph(graph, `entities(search: "${text}") { nodes { name } }`);
    expect(entities.nodes.map(({ name }) => name)).toEqual(expected);
  });

  it("follows a slug as earlier versions spelt it", async () => {
    const { conceptByPath } = await api.graph(graph, 'conceptByPath(slugs: ["łozka"]) { slug }');
    expect(conceptByPath).toEqual({ slug: "lozka" });
  });
});
