import { describe, expect, it, vi } from "vitest";
import { succeeded } from "../support/client.js";
import { useServer } from "../support/server.js";

const api = useServer();

const DOCUMENTS = {
  bohr: "Niels Bohr was a Danish physicist. Bohr studied under Ernest Rutherford in Manchester.",
  son: "Aage Bohr and Niels Bohr worked in Copenhagen. Bohr won a prize.",
  who: "The World Health Organization (WHO) is an agency. Paris Hilton visited the WHO in Paris.",
  german: "Der Physiker ist mit dem Zug von Hamburg nach Berlin gefahren, und das war nicht weit.",
};

const find = async (graph, text) =>
  (await api.ask("findEntities", { graph, text }, "mentions { type span { start end text } entity { name } }"))
    .mentions;
const create = (graph, name, more) => api.commit("createEntity", { graph, name, ...more }, "entity { id }");
const approve = (ids, more) =>
  api.mutate("approveSuggestions", { ids, ...more }, `change { id } entities { id name aliases description category }`);

async function corpus() {
  const graph = await api.createGraph();
  await api.importLines(
    graph,
    "documents",
    Object.entries(DOCUMENTS).map(([id, text]) => ({ id, text })),
  );
  return graph;
}

async function suggest(graph, more) {
  return succeeded(await api.ended((await api.commit("suggestEntities", { graph, ...more }, "job { id }")).job.id));
}

/** By name. */
async function queue(graph) {
  const fields = "name type aliases count documentCount examples { document { key } span { text } after }";
  const { reviewQueue } = await api.graph(
    graph,
    `reviewQueue(filter: { kind: ENTITY, status: PENDING }) { nodes { id confidence ... on EntitySuggestion { ${fields} } } }`,
  );
  return Object.fromEntries(reviewQueue.nodes.map((node) => [node.name, node]));
}

describe("findEntities", () => {
  it("finds whole names, at their offsets among emoji and accents", async () => {
    const text = "🎉 It was cold.\n😀 Zoe\u0308 O’Brien flew from São Paulo to Zürich for Siemens. Rutherford stayed.";
    const mentions = await find(await api.createGraph(), text);
    expect(mentions.map(({ type, span }) => [type, span.text, text.slice(span.start, span.end)])).toEqual(
      [
        ["PERSON", "Zoe\u0308 O’Brien"],
        ["PLACE", "São Paulo"],
        ["PLACE", "Zürich"],
        ["ORGANIZATION", "Siemens"],
        ["PERSON", "Rutherford"],
      ].map(([type, name]) => [type, name, name]),
    );
  });

  it("reads past the model's window, even in one sentence", async () => {
    const mentions = await find(await api.createGraph(), `${"and so on ".repeat(190)}until Marie Curie came`);
    expect(mentions.map(({ span }) => span.text)).toEqual(["Marie Curie"]);
  });

  it("links by name and alias, unless the text means somebody else", async () => {
    const graph = await api.createGraph();
    await create(graph, "Niels Bohr", { aliases: ["Bohr"] });
    await create(graph, "Paris");
    const linked = async (text) => (await find(graph, text)).map(({ entity }) => entity?.name ?? null);
    expect(await linked("Bohr lived in Paris and in Oslo.")).toEqual(["Niels Bohr", "Paris", null]);
    expect(await linked("Aage Bohr met Paris Hilton. Bohr was late.")).toEqual([null, null, null]);
  });

  it("refuses a language that the model lacks, and a text past the limits", async () => {
    const [english, german] = [await api.createGraph(), await api.createGraph(undefined, "de")];
    await expect(find(german, DOCUMENTS.german)).rejects.toThrow(/language is "de".*TAXOGRAFT_NAME_MODEL/);
    expect((await api.mutate("suggestEntities", { graph: german })).userErrors[0].code).toBe("INVALID");
    await expect(find(english, DOCUMENTS.german)).rejects.toThrow("does not seem to be in English");
    await expect(find(english, "a".repeat(200_001))).rejects.toThrow("the limit is 200000");
    await expect(find(english, "A,B;".repeat(20_000))).rejects.toThrow("tokens, and the limit is 70000");
    expect(await find(english, "Charles de Gaulle, Vincent van Gogh, Leonardo da Vinci")).toHaveLength(3);
  });

  it("reads any language with a model that the deployment names", async () => {
    const graph = await api.createGraph(undefined, "de");
    const { pretrained } = api.services.models;
    const setting = vi.spyOn(pretrained, "nameModel", "get").mockReturnValue("dslim/bert-base-NER");
    expect((await find(graph, DOCUMENTS.german)).map(({ span }) => span.text)).toContain("Hamburg");
    setting.mockReturnValue("sentence-transformers/all-MiniLM-L6-v2");
    await expect(find(graph, DOCUMENTS.german)).rejects.toThrow("no token classification head");
  });
});

it("queues each name once, makes entities of those approved, and remembers what was decided", async () => {
  const graph = await corpus();
  await create(graph, "Copenhagen");
  expect((await suggest(graph)).warnings).toEqual([
    expect.stringMatching(/1 document not in English, such as "german"/),
  ]);
  const first = await queue(graph);
  expect(Object.keys(first).sort().join()).toBe(
    "Aage Bohr,Ernest Rutherford,Manchester,Niels Bohr,Paris,Paris Hilton,World Health Organization",
  );
  expect(first["Niels Bohr"]).toMatchObject({ type: "PERSON", aliases: ["Bohr"], count: 3, documentCount: 2 });
  expect(first["Niels Bohr"].examples[0]).toMatchObject({ document: { key: "bohr" }, span: { text: "Niels Bohr" } });
  expect(first["World Health Organization"]).toMatchObject({ type: "ORGANIZATION", aliases: ["WHO"], count: 3 });

  const { change, entities } = await approve([first["Niels Bohr"].id]);
  expect(entities).toMatchObject([{ name: "Niels Bohr", aliases: ["Bohr"], category: "Person" }]);
  expect(entities[0].description).toMatch(/^Niels Bohr was a Danish physicist\./);
  expect(await approve([first["Niels Bohr"].id])).toMatchObject({ change: null, entities });
  await api.commit("undoChange", { changeId: change.id });
  expect(await queue(graph)).toEqual(first);

  const renamed = await approve([first["Ernest Rutherford"].id], { label: "Lord Rutherford" });
  expect(renamed.entities).toMatchObject([{ name: "Lord Rutherford", aliases: ["Ernest Rutherford"] }]);
  await create(graph, "Cottonopolis");
  const joined = await approve([first.Manchester.id], { label: "Cottonopolis" });
  expect(joined.entities).toMatchObject([{ name: "Cottonopolis", aliases: ["Manchester"] }]);
  const several = await approve([first.Paris.id, first["Aage Bohr"].id], { label: "X" });
  expect(several.userErrors).toMatchObject([{ code: "INVALID" }]);
  await api.commit("rejectSuggestions", { ids: [first["Paris Hilton"].id] });
  await create(graph, "City of Light", { aliases: ["paris"] });
  expect((await approve([first.Paris.id])).userErrors).toMatchObject([{ code: "STALE" }]);
  const left = ["Aage Bohr", "Niels Bohr", "World Health Organization"];
  expect(Object.keys(await queue(graph)).sort()).toEqual(left);

  // No sentence is read twice, and a job on one document leaves what the others showed.
  const countStored = () => api.services.db.textVector.count({ where: { encoder: { startsWith: "names " } } });
  const storedCount = await countStored();
  const { document: read } = await api.graph(graph, `document(key: "son") { id }`);
  const text = "Bohr wrote to the WHO.";
  const { document: added } = await api.commit("createDocument", { graph, text }, "document { id }");
  await suggest(graph, { documentIds: [read.id, added.id] });
  expect(await countStored()).toBe(storedCount + 1);
  const last = await queue(graph);
  expect(Object.keys(last).sort()).toEqual(left);
  expect(last["Niels Bohr"].count).toBe(3);

  const copy = await api.createGraph();
  succeeded(await api.import(copy, await api.export(graph, "archive"), { kind: "archive" }));
  const restored = (await queue(copy))["Niels Bohr"];
  expect(restored.examples).toEqual(last["Niels Bohr"].examples);
  expect((await approve([restored.id])).entities[0].description).toBe(entities[0].description);
});

it("suggests what an entity with no description is, from the sentences that mention it", async () => {
  const graph = await corpus();
  const { entity } = await create(graph, "Niels Bohr");
  const { entity: unmentioned } = await create(graph, "Max Planck");
  const extract = ({ id }) =>
    api.ask("extractConcepts", { graph, entityId: id }, "suggestions { id description span { start end text } }");
  await expect
    .poll(async () => (await api.node(entity.id, "... on Entity { mentions { totalCount } }")).mentions.totalCount)
    .toBeGreaterThan(0);
  await expect(extract(unmentioned)).rejects.toThrow("no document says anything of it");
  const [{ id, description, span }] = (await extract(entity)).suggestions;
  expect([span.text, description.slice(span.start, span.end)]).toEqual(["physicist", "physicist"]);

  const { job } = await api.commit("extractFromEntities", { graph }, "job { id }");
  expect(succeeded(await api.ended(job.id)).suggestionCount).toBeGreaterThan(0);
  expect((await approve([id])).entities).toMatchObject([{ id: entity.id, description }]);
});

it("lets a set grow by the names that wait", async () => {
  const graph = await corpus();
  await suggest(graph);
  await api.train(graph, "SET_EXPANDER");
  const seeds = ["Aage Bohr", "Ernest Rutherford"];
  const { suggestions } = await api.ask("expandSet", { graph, seeds }, "suggestions { name }");
  expect(suggestions.map(({ name }) => name)).toContain("Niels Bohr");
  const indexed = (await api.services.db.mention.findMany({ where: { document: { graph: { key: graph } } } })).map(
    ({ name }) => name,
  );
  // It stands once, which is too seldom for mining.
  expect(indexed).toContain("Paris Hilton");
  expect(indexed).not.toContain("Bohr");
});
