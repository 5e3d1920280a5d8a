import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { succeeded } from "../support/client.js";
import { factsOf, physicists } from "../support/physicists.js";
import { useServer } from "../support/server.js";

const api = useServer();
const TAXONOMY = "id,label\nphysicist,Physicists\ndane,Danes\ncity,Cities";

async function load(graph, body, options = {}) {
  const { report } = succeeded(await api.import(graph, body, { kind: "entities", ...options }));
  return { ...report, warnings: report.warnings.map(({ message }) => message).join("\n") };
}

const revisionOf = async (graph) => (await api.graph(graph)).revision;

describe("a sheet", () => {
  const HEADER = "key,name,aliases,externalIds,relation:studiedUnder:taught\n";
  const FEED = `${HEADER}nb,Niels Bohr,Bohr; N. Bohr,wikidata:Q7085,er; Thomson\ner,Ernest Rutherford,,,\njj,J. J. Thomson,Thomson,,`;

  it("gives aliases, external ids and relations, and names what it cannot link", async () => {
    const graph = await api.createGraph();
    const { warnings } = await load(graph, `${FEED}\nwh,Werner Heisenberg,,Q40904,wd:Q7085; Sommerfeld`);
    expect(await factsOf(api, graph)).toMatchObject({
      "Niels Bohr": {
        aliases: ["Bohr", "N. Bohr"],
        externalIds: ["wikidata:Q7085"],
        relations: ["studiedUnder Ernest Rutherford", "studiedUnder J. J. Thomson", "taught Werner Heisenberg"],
      },
    });
    expect(warnings).toContain('"Q40904" is not an external id');
    expect(warnings).toContain('No entity has the key, external id or name "Sommerfeld"');

    await load(graph, "key,name\nas,Sommerfeld");
    await load(graph, "key,Relation: Studied under\nwh,wd:Q7085; Sommerfeld");
    expect((await factsOf(api, graph)).Sommerfeld.relations).toEqual(["taught Werner Heisenberg"]);
  });

  it("applies what a row has gained or lost, and undoes no edit with what it repeats", async () => {
    const graph = await api.createGraph();
    await load(graph, FEED);
    const { "Niels Bohr": bohr, "J. J. Thomson": thomson } = await factsOf(api, graph);
    await api.commit("updateEntity", { entityId: bohr.id, aliases: ["Bohr", "The Dane"] });
    await api.commit("unrelateEntities", { entityId: bohr.id, type: "studiedUnder", otherId: thomson.id });
    const revision = await revisionOf(graph);
    await load(graph, FEED);
    expect(await revisionOf(graph)).toBe(revision);

    await load(graph, `${HEADER}nb,Niels Bohr,N. Bohr; Niels,,Thomson`);
    expect((await factsOf(api, graph))["Niels Bohr"]).toMatchObject({
      aliases: ["The Dane", "Niels"],
      externalIds: ["wikidata:Q7085"],
      relations: [],
    });
  });

  it("does not take a relation without an inverse for symmetric", async () => {
    const graph = await api.createGraph();
    await api.importLines(graph, "entities", [
      { name: "Ernest Rutherford" },
      { name: "Niels Bohr", aliases: ["Bohr; the elder"], relations: { met: ["Ernest Rutherford"] } },
    ]);
    expect(await factsOf(api, graph)).toMatchObject({
      "Niels Bohr": { aliases: ["Bohr; the elder"], relations: ["met Ernest Rutherford"] },
      "Ernest Rutherford": { relations: ["inverse of met Niels Bohr"] },
    });
    await api.commit("declareRelationType", { graph, holder: "ENTITY", name: "met" });
    const { "Niels Bohr": bohr, "Ernest Rutherford": other } = await factsOf(api, graph);
    expect(other.relations).toEqual(["met Niels Bohr"]);
    await api.commit("unrelateEntities", { entityId: bohr.id, type: "met", otherId: other.id });
    expect((await factsOf(api, graph))["Niels Bohr"].relations).toEqual([]);
  });
});

describe("a feed with a merged entity", () => {
  const HEADER = "key,name,description,concepts,attribute:born,relation:taught:studiedUnder\n";
  const OTHERS = "a,Niels Bohr,A physicist.,physicist,1884,\nr,Rutherford,,,,b\n";
  const merge = async (graph, name, survivor) => {
    const facts = await factsOf(api, graph);
    await api.commit("mergeEntities", { entityId: facts[name].id, intoId: facts[survivor].id });
  };

  it("does not bring it back, and passes its row's updates on", async () => {
    const graph = await api.createGraph(TAXONOMY);
    const feed = `${HEADER}${OTHERS}b,N. Bohr,A Dane.,dane,1800,`;
    await load(graph, feed);
    await merge(graph, "N. Bohr", "Niels Bohr");
    const [merged, revision] = [await factsOf(api, graph), await revisionOf(graph)];
    expect((await load(graph, feed, { prune: "true" })).warnings).toContain('"N. Bohr" is "Niels Bohr" here');
    expect([await factsOf(api, graph), await revisionOf(graph)]).toEqual([merged, revision]);

    const changed = `${HEADER}${OTHERS}b,Niels H. D. Bohr,From Copenhagen.,dane; city,1885,`;
    expect((await load(graph, changed)).warnings).toContain("keeps its own");
    await load(graph, changed);
    expect((await factsOf(api, graph))["Niels Bohr"]).toMatchObject({
      description: "A physicist.",
      aliases: ["N. Bohr", "Niels H. D. Bohr"],
      concepts: ["city", "dane", "physicist"],
      attributes: { born: "1885" },
      relations: ["studiedUnder Rutherford"],
    });
  });

  it("keeps one entity where either had no key", async () => {
    const graph = await api.createGraph(TAXONOMY);
    const feed = "key,name,description,concepts\n,Niels Bohr,One.,physicist\nb,N. Bohr,Two.,dane\n,Bohr,Three.,";
    await load(graph, feed);
    await merge(graph, "N. Bohr", "Niels Bohr");
    await merge(graph, "Bohr", "Niels Bohr");
    await load(graph, feed);
    await load(graph, feed);
    const facts = await factsOf(api, graph);
    expect(Object.keys(facts)).toEqual(["Niels Bohr"]);
    expect(facts["Niels Bohr"]).toMatchObject({ key: "b", description: "One.", concepts: ["dane", "physicist"] });
  });
});

describe("RDF", () => {
  const TURTLE = `# Written by somebody else.
    @prefix : <http://example.com/people/> . @prefix v: <http://example.com/terms#> .
    @prefix foaf: <http://xmlns.com/foaf/0.1/> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
    @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
    v:Scientist a owl:Class ; rdfs:label "Physicists" .
    v:advisor a owl:ObjectProperty ; owl:inverseOf v:advised .
    :bohr a v:Scientist, foaf:Person, owl:NamedIndividual ; foaf:name "Нильс Бор"@ru, "Niels Bohr"@en ; foaf:nick "Bohr" ;
      foaf:title "Prof." ; rdfs:comment "A Dane." ; owl:sameAs <http://www.wikidata.org/entity/Q7085> ;
      v:advisor :rutherford ; v:bornIn :Greater_Copenhagen ; v:height 1.825 ; foaf:homepage <http://example.com/nb> ;
      foaf:knows [ foaf:name "Margrethe" ] .
    :rutherford foaf:givenName "Ernest" ; foaf:familyName "Rutherford" .`;

  it("reads the instances of an ordinary Turtle file", async () => {
    const graph = await api.createGraph(TAXONOMY);
    const { warnings } = await load(graph, TURTLE, { filename: "people.ttl" });
    const facts = await factsOf(api, graph);
    expect(Object.keys(facts)).toEqual(["Ernest Rutherford", "Greater Copenhagen", "Margrethe", "Niels Bohr"]);
    expect(facts["Niels Bohr"]).toMatchObject({
      key: "http://example.com/people/bohr",
      description: "A Dane.",
      aliases: ["Bohr"],
      externalIds: ["http://www.wikidata.org/entity/Q7085"],
      concepts: [expect.any(String), "physicist"],
      relations: ["advisor Ernest Rutherford", "bornIn Greater Copenhagen", "knows Margrethe"],
    });
    expect(facts["Niels Bohr"].attributes).toMatchObject({
      height: "1.825",
      homepage: "http://example.com/nb",
      title: "Prof.",
    });
    expect(facts["Ernest Rutherford"].relations).toEqual(["advised Niels Bohr"]);
    expect(warnings).toContain('become new ones: "Person"');
    expect(warnings).toContain("foaf/0.1/name (1)");

    const revision = await revisionOf(graph);
    await load(graph, TURTLE, { filename: "people.ttl" });
    expect(await revisionOf(graph)).toBe(revision);
  });

  it("takes a subject for the entity that has it as an external id", async () => {
    const { graph } = await physicists(api);
    const xml = `<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:s="http://schema.org/">
      <rdf:Description rdf:about="http://www.wikidata.org/entity/Q7085"><s:name>N. H. D. Bohr</s:name>
      <s:birthDate>1885-10-07</s:birthDate></rdf:Description></rdf:RDF>`;
    expect(await load(graph, xml, { filename: "bohr.rdf" })).toMatchObject({ created: 0, updated: 1 });
    expect((await factsOf(api, graph))["Niels Bohr"]).toMatchObject({
      aliases: ["Bohr", "N. H. D. Bohr"],
      attributes: { birthDate: "1885-10-07" },
    });
  });

  it("keeps apart what two files each call <#me>", async () => {
    const graph = await api.createGraph();
    for (const name of ["Ada", "Bea"])
      await load(graph, `<#me> <http://xmlns.com/foaf/0.1/name> "${name}" .`, { filename: "card.ttl" });
    expect(Object.keys(await factsOf(api, graph))).toEqual(["Ada", "Bea"]);
  });

  it("refuses a file that has only classes", async () => {
    const classes = "<http://example.com/A> a <http://www.w3.org/2002/07/owl#Class> .";
    const job = await api.import(await api.createGraph(), classes, { kind: "entities", filename: "classes.ttl" });
    expect(job.error).toContain("describes no instances");
  });
});

it("exports any facts so that importing them changes nothing, and gives an empty graph the same", async () => {
  const text = fc.string({ unit: fc.constantFrom(..."ab;|,=\"'[]é茶_:<"), minLength: 1, maxLength: 5 });
  const row = fc.record({
    hasKey: fc.boolean(),
    text,
    aliases: fc.array(text, { maxLength: 3 }),
    externalIds: fc.subarray(["isbn:1", "skos:x", "https://example.com/a;b,c"]),
    links: fc.array(fc.tuple(fc.constantFrom("taught", "studiedUnder", "workedWith"), fc.nat(24)), { maxLength: 3 }),
    weight: fc.constantFrom("1.25", "1.234", "-3", "1e-7"),
  });
  const [rows] = fc.sample(fc.array(row, { minLength: 25, maxLength: 25 }), { seed: 31, numRuns: 1 });
  const { graph } = await physicists(api);
  await api.commit("declareAttribute", { graph, holder: "ENTITY", name: "label", type: "NUMBER" });
  const conceptIds = [await api.conceptId(graph, "dane")];
  const ids = [];
  for (const [index, { hasKey, text, aliases, externalIds, weight }] of rows.entries()) {
    const own = { key: hasKey ? `${text}${index}` : null, name: `${text} ${index}`, description: text };
    const input = { graph, ...own, aliases, externalIds, conceptIds, attributes: [{ name: "label", value: weight }] };
    ids.push((await api.commit("createEntity", input, "entity { id }")).entity.id);
  }
  for (const [index, { links }] of rows.entries())
    for (const [type, other] of links.filter(([, other]) => other !== index))
      await api.commit("relateEntities", { entityId: ids[index], type, otherId: ids[other] });

  // RDF spells a known prefix out.
  const comparable = async (key) =>
    JSON.stringify(await factsOf(api, key), (field, value) => (field === "id" ? undefined : value)).replace(
      "http://www.wikidata.org/entity/",
      "wikidata:",
    );
  const revision = await revisionOf(graph);
  const filenames = { entities: "all.csv", "entities-turtle": "all.ttl", "entities-jsonld": "all.jsonld" };
  for (const [format, filename] of Object.entries(filenames)) {
    const file = await api.export(graph, format);
    expect(await load(graph, file, { filename }), format).toMatchObject({ created: 0, updated: 0, warnings: "" });
    expect(await revisionOf(graph), format).toBe(revision);
    const copy = await api.createGraph(TAXONOMY);
    await load(copy, file, { filename });
    expect(JSON.parse(await comparable(copy)), format).toEqual(JSON.parse(await comparable(graph)));
  }
});
