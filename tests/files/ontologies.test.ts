import { expect, it } from "vitest";
import { readImportCase, readText } from "../support/read-text.js";

const PREFIXES = `@prefix : <urn:x:> . @prefix skos: <http://www.w3.org/2004/02/skos/core#> .
  @prefix owl: <http://www.w3.org/2002/07/owl#> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .`;
const turtle = (text) => readText("a.ttl", PREFIXES + text);

it.each([
  ["cdata.rdf", ["Pots & pans", "Pots & pans > Stock pots"]],
  ["individuals.ttl", ["Tea", "Tea > Green tea"]],
  ["intersection-parent.ttl", ["Boat", "Boat > Canoe", "Boat > Sailboat", "Boat > Sloop", "Sail"]],
  ["subclass-of-concept.ttl", ["Baking", "Baking > Kneading", "Baking > Proofing", "Cooling"]],
  ["language-maps.jsonld", ["Tea", "Tea > Green tea"]],
  ["tight-qualifiers.obo", ["fastener", "fastener > bolt"]],
])("reads %s", async (name, tree) => {
  expect((await readImportCase(name)).tree).toEqual(tree);
});

it("says when a definition gives a parent, and leaves it out when asked", async () => {
  expect((await readImportCase("intersection-parent.ttl")).notes).toMatch(/1 class, such as ".*Sailboat".*=ignore/);
  expect((await readImportCase("intersection-parent.ttl", { definedParents: "ignore" })).tree).toContain("Sailboat");
});

it("keeps a hierarchy that is nearly all stated as it is, and offers the parents in definitions", async () => {
  const stated = [..."bcdef"].map((name) => `:${name} rdfs:subClassOf :a .`).join(" ");
  const text = `${PREFIXES} :a a owl:Class . ${stated} :z a owl:Class ; owl:equivalentClass [ owl:intersectionOf ( :a ) ] .`;
  const { tree, notes } = await readText("a.ttl", text);
  expect(tree).toContain("urn:x:z");
  expect(notes).toMatch(/definedParents=read/);
  expect((await readText("a.ttl", text, { definedParents: "read" })).tree).toContain("urn:x:a > urn:x:z");
});

it("takes parents from nested intersections, and none from a union or a restriction", async () => {
  const { tree } = await turtle(`:a a owl:Class . :b a owl:Class .
    :c rdfs:subClassOf [ owl:intersectionOf ( :a [ owl:intersectionOf ( :b owl:Thing ) ] ) ] .
    :d rdfs:subClassOf [ owl:unionOf ( :a :b ) ], [ owl:someValuesFrom [ owl:intersectionOf ( :a :b ) ] ] .`);
  expect(tree).toEqual(["urn:x:a", "urn:x:a > urn:x:c", "urn:x:b", "urn:x:b > urn:x:c", "urn:x:d"]);
});

it("follows chains of subclasses and subproperties", async () => {
  const { tree } = await turtle(`:Kind rdfs:subClassOf skos:Concept . :Tea rdfs:subClassOf :Kind .
    :has rdfs:subPropertyOf skos:narrower . :holds rdfs:subPropertyOf :has . :name rdfs:subPropertyOf skos:prefLabel .
    :a a :Tea ; :name "Tea" ; :holds :b . :b a :Tea ; :name "Green" .`);
  expect(tree).toEqual(["Tea", "Tea > Green"]);
});

it("keeps the classes of an ontology that has a short code list, and says so", async () => {
  const { records, notes } = await turtle(`:a a owl:Class . :b rdfs:subClassOf :a .
    :Status rdfs:subClassOf skos:Concept . :open a :Status .`);
  expect(records.map(({ key }) => key)).toContain("urn:x:b");
  expect(notes).toMatch(/1 SKOS concept and 2 OWL classes. Only the classes/);
});

it("takes a comment as the definition only where there is none", async () => {
  const { records } = await turtle(`:a a skos:Concept ; rdfs:comment "A drink"@en .
    :b a skos:Concept ; rdfs:comment "Checked in May"@en ; skos:definition "A leaf" .`);
  expect(records.map(({ texts }) => texts.map(({ kind, value }) => `${kind} ${value}`))).toEqual([
    ["DEFINITION A drink"],
    ["DEFINITION A leaf", "NOTE Checked in May"],
  ]);
});

it("reads lists by language, labels and comments under a remote context", async () => {
  const concept = {
    id: "urn:a",
    type: "Concept",
    label: { en: "Tea", id: "Teh" },
    altLabel: { en: ["Cha"] },
    comment: "Hot",
  };
  const { records } = await readText("a.json", JSON.stringify({ "@context": "https://contexts.invalid/", ...concept }));
  expect(records[0].texts.map(({ value, language }) => `${value}@${language}`).sort()).toEqual([
    "Cha@en",
    "Hot@undefined",
    "Tea@en",
    "Teh@id",
  ]);
});

it("reads OBO's qualifiers and comments without spaces, and a parent from a definition", async () => {
  const { tree, records } = await readText(
    "a.obo",
    `[Term]\nid: A\nname: Yahoo! Mail{source="x"}\nis_obsolete: true{by="y"}\n
    [Term]\nid: B\nname: b\nintersection_of: A ! a\nintersection_of: part_of C`,
  );
  expect([tree, records[0].deprecated]).toEqual([["Yahoo! Mail", "Yahoo! Mail > b"], true]);
});

it("refuses the other syntaxes of OWL by name", async () => {
  const remedy = "Save it as RDF/XML or Turtle";
  await expect(readImportCase("functional-syntax.owl")).rejects.toThrow(new RegExp(`functional syntax.*${remedy}`));
  await expect(readText("a.owl", "Prefix: : <urn:x:>\nOntology: <urn:x>\nClass: Boat")).rejects.toThrow(/Manchester/);
  const xml = '<Ontology xmlns="http://www.w3.org/2002/07/owl#" xmlns:skos="http://www.w3.org/2004/02/skos/core#"/>';
  await expect(readText("a.owl", xml)).rejects.toThrow(/OWL\/XML/);
  const prefixed = '<owl:Ontology xmlns:owl="http://www.w3.org/2002/07/owl#"/>';
  await expect(readText("a.owl", prefixed)).rejects.toThrow(/OWL\/XML/);
});

it("makes no concept of another vocabulary's term that is only described as a mapping's target", async () => {
  const { tree, notes } = await readText(
    "a.ttl",
    `@prefix skos: <http://www.w3.org/2004/02/skos/core#> . @prefix ex: <http://example.org/> .
    ex:boats a skos:Concept ; skos:prefLabel "Boats" ; skos:exactMatch <http://other.example/77> ; skos:closeMatch ex:ships .
    ex:ships a skos:Concept ; skos:prefLabel "Ships" .
    <http://other.example/77> a skos:Concept ; skos:prefLabel "Watercraft" .`,
  );
  expect(tree).toEqual(["Boats", "Ships"]);
  expect(notes).toContain("<http://other.example/77>");
});
