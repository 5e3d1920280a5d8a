import { Parser } from "n3";
import { expect, it } from "vitest";
import { readCase } from "../support/cases.js";
import { succeeded } from "../support/client.js";
import { useServer } from "../support/server.js";

const api = useServer();

const EX = "http://example.org/";
const PREFIXES = `@prefix skos: <http://www.w3.org/2004/02/skos/core#> . @prefix : <${EX}> .`;
const THESAURUS = `:shop a skos:ConceptScheme ; skos:hasTopConcept :home, :garden .
  :home a skos:Concept ; skos:prefLabel "Home"@en ; skos:inScheme :shop .
  :garden a skos:Concept ; skos:prefLabel "Garden"@en ; skos:inScheme :shop .
  :lamps a skos:Concept ; skos:prefLabel "Lamps"@en ; skos:altLabel "Lights"@en ; skos:broader :home ; skos:inScheme :shop .
  :red a skos:Concept ; skos:prefLabel "Red"@en ; skos:topConceptOf :colours .`;

async function thesaurus(turtle = THESAURUS) {
  const graph = await api.createGraph();
  succeeded(await api.import(graph, `${PREFIXES} ${turtle}`, { filename: "a.ttl" }));
  return { graph, id: (name) => api.conceptId(graph, EX + name) };
}

/** The export's statements with a SKOS property, each as "subject object". */
async function stated(graph, property) {
  const short = (id) => id.replace(EX, "").replace("urn:taxograft:key:", "");
  return new Parser()
    .parse(String(await api.export(graph, "turtle")))
    .filter(({ predicate }) => predicate.id.endsWith(`#${property}`))
    .map(({ subject, object }) => `${short(subject.id)} ${short(object.id)}`)
    .sort();
}

it("gives the top concepts as they are after moves and deprecations", async () => {
  const { graph, id } = await thesaurus();
  await api.commit("moveConcept", { conceptId: await id("garden"), parentId: await id("home") });
  await api.commit("removeEdge", { parentId: await id("home"), childId: await id("lamps") });
  expect(await stated(graph, "topConceptOf")).toEqual(["home shop", "lamps shop", "red colours"]);
  await api.commit("deprecateConcept", { conceptId: await id("home") });
  expect(await stated(graph, "hasTopConcept")).toEqual(["colours red", "shop garden", "shop lamps"]);
});

it("keeps the top of a scheme that hangs below another", async () => {
  const { graph } = await thesaurus(`${THESAURUS} :red skos:broader :home .`);
  expect(await stated(graph, "topConceptOf")).toContain("red colours");
});

it("puts a new concept in its parent's scheme, or else the main one, and in the graph's language", async () => {
  const { graph, id } = await thesaurus();
  await api.commit("createConcept", { graph, key: "pink", label: "Pink", parentIds: [await id("red")] });
  const parentIds = [await api.conceptId(graph, "pink")];
  await api.commit("createConcept", { graph, key: "rose", label: "Rose", definition: "Pale.", parentIds });
  await api.commit("createConcept", { graph, key: "toys", label: "Toys" });
  expect(await stated(graph, "inScheme")).toEqual([
    ...["garden shop", "home shop", "lamps shop"],
    ...["pink colours", "red colours", "rose colours", "toys shop"],
  ]);
  expect(await stated(graph, "topConceptOf")).toContain("toys shop");
  expect(await stated(graph, "prefLabel")).toContain('rose "Rose"@en');
  expect(await stated(graph, "definition")).toEqual(['rose "Pale."@en']);
});

it("tags a past revision with the language of its time", async () => {
  const graph = await api.createGraph("id,label\na,Tea");
  await api.commit("changeGraphLanguage", { graph, language: "de" });
  expect(await stated(graph, "prefLabel")).toEqual(['a "Tea"@de']);
  expect((await api.http.get(`/graphs/${graph}/export?format=turtle&revision=1`)).text).toContain('"Tea"@en');
});

it("gives no name as two kinds of label", async () => {
  const { graph, id } = await thesaurus(
    `${THESAURUS} :lamps skos:hiddenLabel "Lights"@en ; skos:altLabel "Lights"@fr .`,
  );
  await api.commit("updateConcept", { conceptId: await id("lamps"), label: "Lights" });
  await api.commit("updateConcept", { conceptId: await id("home"), addSynonyms: ["Home"] });
  expect(await stated(graph, "altLabel")).toEqual(['lamps "Lights"@fr']);
  expect(await stated(graph, "hiddenLabel")).toEqual([]);
});

it("keeps IRIs that have no slashes, and still wraps a code", async () => {
  const targets = ["doi:10.1000/182", "info:lccn/2002022641", "mesh:D013662"];
  const { graph } = await thesaurus(
    `<doi:10.1/tea> a skos:Concept ; skos:prefLabel "Tea"@en ; skos:exactMatch <${targets.join(">, <")}> .`,
  );
  await api.commit("createConcept", { graph, key: "GO:1", label: "Growth" });
  expect(await stated(graph, "exactMatch")).toEqual(targets.map((target) => `doi:10.1/tea ${target}`));
  expect(await stated(graph, "prefLabel")).toContain('GO%3A1 "Growth"@en');
});

it.each(["turtle", "jsonld"])("changes nothing when the %s export of untagged texts comes back", async (format) => {
  const graph = await api.createGraph("id,parent,label,synonyms,definition\na,,Tea,Chai,A drink.\nb,a,Sencha,,");
  const { report } = succeeded(await api.import(graph, await api.export(graph, format), { filename: "upload" }));
  expect(report).toMatchObject({ unchanged: 2, warnings: [] });
});

it("mappings-in-one-cell", async () => {
  const graph = await api.createGraph(readCase("steps/mappings-in-one-cell", "input.csv"));
  expect(await stated(graph, "exactMatch")).toEqual(["k http://a.example/1", "k http://b.example/2"]);
});

it("keeps the datatypes of notations through JSON-LD, and when a sheet that has none comes back", async () => {
  const [graph, copy] = [await api.createGraph(), await api.createGraph()];
  succeeded(await api.import(graph, readCase("steps/notation-datatype", "input.ttl"), { filename: "input.ttl" }));
  succeeded(await api.import(copy, await api.export(graph, "jsonld"), { filename: "a.jsonld" }));
  succeeded(await api.import(copy, await api.export(copy, "csv"), { prune: true }));
  expect(String(await api.export(copy, "turtle"))).toContain('"0902"^^<http://example.org/CustomsCode>');
});
