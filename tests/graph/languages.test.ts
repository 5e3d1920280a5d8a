import { describe, expect, it } from "vitest";
import { bestText } from "../../src/common/concept-texts.js";
import { createCollation } from "../../src/graph/collation.js";
import { succeeded } from "../support/client.js";
import { useServer } from "../support/server.js";

const api = useServer();

async function graphWith(language, concepts) {
  const graph = await api.createGraph(undefined, language);
  const turtle = Object.entries(concepts).map(([key, rest]) => `<x:${key}> a skos:Concept ; skos:prefLabel ${rest} .`);
  const file = ["@prefix skos: <http://www.w3.org/2004/02/skos/core#> .", ...turtle].join("\n");
  succeeded(await api.import(graph, file, { filename: "file.ttl" }));
  return graph;
}

describe("a tag", () => {
  it.each([
    ["zh-TW", "zh zh-Hant", "zh-Hant"],
    ["zh-TW", "zh-CN zh-HK", "zh-HK"],
    ["zh-TW", "zh-Hans en", "en"],
    ["zh-Hant", "zh-CN zh-TW", "zh-TW"],
    ["zh-CN", "zh-HK zh-SG", "zh-SG"],
    ["zh", "zh-HK zh-SG", "zh-SG"],
    ["zh", "zh-TW en", "zh-TW"],
    ["sr-ME", "sr-Cyrl sr-Latn", "sr-Latn"],
    ["pt-BR", "pt-AO pt", "pt"],
    ["tl", "en fil", "fil"],
    ["iw", "en he", "he"],
    ["he-IL", "en iw", "iw"],
    ["zh-yue", "zh yue", "yue"],
    ["yue", "zh zh-yue", "zh-yue"],
    ["de", "en german", "german"],
    ["?", "de en", "en"],
  ])("%s is served, of %s, with %s", (wanted, tags, served) => {
    const texts = tags.split(" ").map((language) => ({ kind: "PREFERRED_LABEL", value: language, language }));
    expect(bestText(texts, "PREFERRED_LABEL", [wanted, "en"]).language).toBe(served);
  });

  it("is stored in its canonical form, and a language's name is refused", async () => {
    const create = (language) => api.mutate("createGraph", { key: language, language }, "graph { language }");
    expect((await create("zh-yue")).graph).toEqual({ language: "yue" });
    expect((await create("iw")).graph).toEqual({ language: "he" });
    expect((await create("English")).userErrors[0].message).toContain('Did you mean "en"?');
    expect((await create("pt_br")).userErrors[0].message).toContain('Did you mean "pt-BR"?');
  });

  it("in a file gets a warning if it is a name, and none if it is zh-yue", async () => {
    const file =
      '<x:a> <http://www.w3.org/2000/01/rdf-schema#subClassOf> <x:b> ; <http://www.w3.org/2000/01/rdf-schema#label> "Tea"@English, "茶"@zh-yue .';
    const { report } = succeeded(await api.import(await api.createGraph(), file, { filename: "file.ttl" }));
    const warnings = report.warnings.map(({ message }) => message).filter((message) => message.includes("BCP 47"));
    expect(warnings).toEqual([expect.stringContaining('Did you mean "en"?')]);
  });

  it("keeps synonyms to its script", async () => {
    const graph = await graphWith("en", { a: '"Software"@en ; skos:altLabel "软件"@zh, "軟體"@zh-Hant' });
    expect(await api.concept(graph, "x:a", 'synonyms(language: "zh-TW")')).toEqual({ synonyms: ["軟體"] });
  });

  it("that was stored as a name still reads, edits and restores", async () => {
    const graph = await graphWith("en", { a: '"Apfel"@de, "Apple"@English' });
    const { db } = api.services;
    await createCollation(db, "english");
    await db.graph.update({ where: { key: graph }, data: { language: "english" } });
    const conceptId = await api.conceptId(graph, "x:a");
    await api.commit("updateConcept", { conceptId, language: "english", label: "Apples" });

    const copy = await api.createGraph();
    succeeded(await api.import(copy, await api.export(graph, "archive"), { kind: "archive" }));
    expect(await api.graph(copy, 'language concepts { nodes { label(language: "en") } }')).toEqual({
      language: "english",
      concepts: { nodes: [{ label: "Apples" }] },
    });
  });
});

describe("changing a graph's language", () => {
  const FRUIT = { apple: '"Apple"@en, "Äpple"@sv', lemon: '"Lemon"@en, "Citron"@sv', kiwi: '"Kiwi"' };
  const labelsOf = async (graph) =>
    (await api.graph(graph, "concepts { nodes { label } }")).concepts.nodes.map(({ label }) => label);
  const change = async (graph, language) =>
    (await api.commit("changeGraphLanguage", { graph, language }, "change { id }")).change?.id;

  it("changes the labels and their order, and can be undone, also from an archive", async () => {
    const graph = await graphWith("en", FRUIT);
    expect(await change(graph, "en")).toBeUndefined();
    const changeId = await change(graph, "sv");
    expect(await labelsOf(graph)).toEqual(["Citron", "Kiwi", "Äpple"]);
    const { search } = await api.graph(graph, 'search(text: "kiwi", language: "sv") { nodes { label } }');
    expect(search.nodes).toEqual([{ label: "Kiwi" }]);

    const copy = await api.createGraph();
    succeeded(await api.import(copy, await api.export(graph, "archive"), { kind: "archive" }));
    const copied = (await api.graph(copy, "changes(first: 1) { nodes { id } }")).changes.nodes[0].id;
    for (const id of [changeId, copied]) await api.commit("undoChange", { changeId: id });
    for (const key of [graph, copy]) expect(await labelsOf(key)).toEqual(["Apple", "Kiwi", "Lemon"]);
    expect((await api.mutate("undoChange", { changeId })).userErrors[0].message).toContain("undone already");
  });

  it("lets earlier changes be undone, and gives what they restore the present labels", async () => {
    const graph = await graphWith("en", FRUIT);
    const conceptId = await api.conceptId(graph, "x:lemon");
    const edit = await api.commit("updateConcept", { conceptId, language: "sv", label: "Lime" }, "change { id }");
    const toSwedish = await change(graph, "sv");
    await api.commit("undoChange", { changeId: edit.change.id });
    expect(await labelsOf(graph)).toEqual(["Citron", "Kiwi", "Äpple"]);

    await change(graph, "de");
    expect((await api.mutate("undoChange", { changeId: toSwedish })).userErrors[0].code).toBe("CONFLICT");
  });

  it("shows in the rest of the request, and in an open subscription", async () => {
    const graph = await graphWith("en", FRUIT);
    const to = (language) => `${language}: changeGraphLanguage(input: { graph: $graph, language: "${language}" }) {
      change { concepts { nodes { labelLanguage } } }
    }`;
    const served = (language) => ({ concepts: { nodes: [{ labelLanguage: language }, { labelLanguage: language }] } });
    const { data } = await api.request(`mutation ($graph: String!) { ${to("sv")} ${to("en")} }`, { graph });
    expect(data).toEqual({ sv: { change: served("sv") }, en: { change: served("en") } });

    const events = api.subscribe(
      "subscription ($graph: String!) { graphChanges(graph: $graph, afterRevision: 2) { concepts { nodes { labelLanguage } } } }",
      { graph },
    );
    expect((await events.next()).value).toEqual(served("en"));
    await change(graph, "sv");
    expect((await events.next()).value).toEqual(served("sv"));
    await events.return();
  });
});
