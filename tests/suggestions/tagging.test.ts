import { parse } from "csv-parse/sync";
import { beforeAll, describe, expect, it } from "vitest";
import { useCommands } from "../cli/use-commands.js";
import { BY_DESK, ERUPTION, GAMBIT, LOAF, SUBJECTS } from "../support/almanac.js";
import { succeeded } from "../support/client.js";
import { useServer } from "../support/server.js";

const api = useServer();
const commands = useCommands(api);

const TAG = "id confidence concept { key } document { key } spans { start end text }";
const ARTICLES = [
  { id: "eruption", title: "Island evacuated", text: ERUPTION },
  { id: "both", text: `${GAMBIT}\n\n${LOAF}` },
];

async function tag(graph, input) {
  const answer = await api.ask("tagDocument", { graph, ...input }, `calibrated suggestions { ${TAG} }`);
  const { suggestions } = answer;
  const of = (key) => suggestions.find(({ concept }) => concept.key === key);
  return { ...answer, of, best: suggestions[0], keys: suggestions.map(({ concept }) => concept.key) };
}

async function graphWith(documents) {
  const graph = await api.createGraph(SUBJECTS);
  await api.importLines(graph, "documents", documents);
  return graph;
}

/** By "document: concept". */
async function pending(graph) {
  const { reviewQueue } = await api.graph(
    graph,
    `reviewQueue(filter: { kind: TAG, bestOnly: true }) { nodes { rivals { id } ... on TagSuggestion { ${TAG} } } }`,
  );
  return Object.fromEntries(reviewQueue.nodes.map((node) => [`${node.document.key}: ${node.concept.key}`, node]));
}

async function queueTags(graph, input = {}) {
  succeeded(await api.ended((await api.commit("suggestTags", { graph, ...input }, "job { id }")).job.id));
  return pending(graph);
}

async function tagsOf(graph) {
  const { documents } = await api.graph(graph, "documents { nodes { key concepts { nodes { key } } } }");
  return documents.nodes.flatMap(({ key, concepts }) => concepts.nodes.map((one) => `${key}: ${one.key}`)).sort();
}

async function documentId(graph, key) {
  return (await api.graph(graph, `document(key: "${key}") { id }`)).document.id;
}

async function restored(graph) {
  const copy = await api.createGraph();
  succeeded(await api.import(copy, await api.export(graph, "archive"), { kind: "archive" }));
  return copy;
}

describe("with no examples", () => {
  let graph;
  beforeAll(async () => (graph = await api.createGraph(SUBJECTS)));

  it("finds a subject with the words that name it, and one that is never named", async () => {
    const text = `🌋 ${ERUPTION}`;
    const { best, calibrated } = await tag(graph, { text });
    expect([best.concept.key, best.document, calibrated]).toEqual(["Volcanoes", null, false]);
    expect(best.confidence).toBeGreaterThan(0.5);
    expect(best.spans.map(({ start, end }) => text.slice(start, end))).toEqual(["volcano", "volcanoes"]);
    expect((await tag(graph, { text: GAMBIT })).best).toMatchObject({ concept: { key: "Chess" }, spans: [] });
  });

  it("gives each subject a probability of its own, and none to a text that has no subject here", async () => {
    const { suggestions, keys } = await tag(graph, { text: [ERUPTION, GAMBIT, LOAF].join("\n\n"), limit: 3 });
    expect(keys.toSorted()).toEqual(["Baking", "Chess", "Volcanoes"]);
    expect(suggestions.reduce((total, { confidence }) => total + confidence, 0)).toBeGreaterThan(1.2);
    const foreign = await tag(graph, { text: "Update the printer's driver, and then restart the laptop." });
    expect(foreign.best.confidence).toBeLessThan(0.25);
  });

  it("finds a subject that first comes up at the end of a long text", async () => {
    const text = `${`${GAMBIT}\n`.repeat(400)}${ERUPTION}`;
    const { keys, of } = await tag(graph, { text });
    expect(keys.slice(0, 2).toSorted()).toEqual(["Chess", "Volcanoes"]);
    expect(of("Volcanoes").spans[0].start).toBe(text.indexOf("volcano"));
  });

  it("says what is wrong with a query, and answers an empty graph with nothing", async () => {
    await expect(tag(graph, { title: "Only a title" })).rejects.toThrow("Give either a text");
    await expect(tag(graph, { text: " \n" })).rejects.toThrow("The text is empty");
    await expect(tag(graph, { text: "a".repeat(1_000_001) })).rejects.toThrow("the limit is 1000000");
    await expect(tag(graph, { text: LOAF, limit: 0 })).rejects.toThrow("limit");
    const elsewhere = await documentId(await graphWith(ARTICLES), "both");
    await expect(tag(graph, { documentId: elsewhere })).rejects.toThrow("no such document");
    expect((await api.mutate("suggestTags", { graph, documentIds: [elsewhere] })).userErrors[0].code).toBe("NOT_FOUND");
    expect((await tag(await api.createGraph(), { text: LOAF })).suggestions).toEqual([]);
    const { userErrors } = await api.mutate("trainModel", { graph, kind: "TAGGER" });
    expect(userErrors[0].message).toContain("needs 10 documents that have a concept, and has 0");
  });

  it("remembers a rejection of a text that is not stored, and asks for it to be stored before an approval", async () => {
    const text = `${LOAF} Serve it warm.`;
    const { best, suggestions } = await tag(graph, { text });
    const { userErrors } = await api.mutate("approveSuggestions", { ids: [best.id] });
    expect(userErrors[0].message).toContain("Store it with createDocument");
    await api.commit("rejectSuggestions", { ids: [best.id] });
    await api.commit("createDocument", { graph, key: "loaf", text });
    const again = await tag(graph, { text });
    expect(again.keys).not.toContain("Baking");
    expect(again.best).toMatchObject({ document: { key: "loaf" }, confidence: suggestions[1].confidence });
  });

  it("prints a file's subjects", async () => {
    const { stdout } = await commands.run("tag", graph, commands.file("news.txt", ERUPTION), "--limit", "1");
    expect(stdout).toMatch(/Nature > Volcanoes\W+volcano, volcanoes/);
  });
});

describe("the queue", () => {
  it("holds a document's tags side by side, and an approval can be undone", async () => {
    const graph = await graphWith(ARTICLES);
    const queue = await queueTags(graph);
    expect(queue["eruption: Volcanoes"].spans).toHaveLength(2);
    expect(queue["both: Chess"].rivals).toEqual([]);
    const ids = [queue["both: Chess"].id];
    const { change } = await api.commit("approveSuggestions", { ids }, "change { id }");
    expect((await api.commit("approveSuggestions", { ids }, "change { id }")).change).toBeNull();
    expect(await tagsOf(graph)).toEqual(["both: Chess"]);
    expect(await pending(graph)).toHaveProperty(["both: Baking"]);
    const sheet = parse(await api.export(graph, "queue"), { bom: true, columns: true });
    expect(sheet).toContainEqual(
      expect.objectContaining({ kind: "TAG", subject: "Island evacuated", suggestion: "Volcanoes" }),
    );
    await api.commit("undoChange", { changeId: change.id });
    expect(await tagsOf(graph)).toEqual([]);
    expect(Object.keys(await pending(graph))).toEqual(Object.keys(queue));
  });

  it("does not offer again what was rejected, or replaced by another concept, in a restored archive either", async () => {
    const graph = await graphWith(ARTICLES);
    const queue = await queueTags(graph);
    await api.commit("rejectSuggestions", { ids: [queue["both: Chess"].id] });
    const conceptId = await api.conceptId(graph, "Coffee");
    await api.commit("approveSuggestions", { ids: [queue["both: Baking"].id], conceptId });
    const copy = await restored(graph);
    const again = await queueTags(copy);
    expect(Object.keys(again).filter((key) => /Chess|Baking|Coffee/.test(key))).toEqual([]);
    await api.commit("approveSuggestions", { ids: [again["eruption: Volcanoes"].id] });
    expect(await tagsOf(copy)).toEqual(["both: Coffee", "eruption: Volcanoes"]);
  });

  it("follows edits to documents and concepts", async () => {
    const graph = await graphWith(ARTICLES);
    const queue = await queueTags(graph);
    const [eruption, both] = [await documentId(graph, "eruption"), await documentId(graph, "both")];
    await api.commit("updateDocument", { documentId: eruption, text: ERUPTION.replace("Tuesday", "Wednesday") });
    await api.commit("linkDocument", { documentId: both, conceptId: await api.conceptId(graph, "Chess") });
    await api.commit("deleteConcept", { conceptId: await api.conceptId(graph, "Baking") });
    const left = await pending(graph);
    expect(left["eruption: Volcanoes"].spans).toEqual([{ start: 4, end: 11, text: "volcano" }]);
    expect(Object.keys(left).filter((key) => /Chess|Baking/.test(key))).toEqual([]);
    await api.commit("deleteDocuments", { graph, ids: [eruption] });
    const ids = [queue["eruption: Volcanoes"].id, queue["both: Baking"].id];
    expect((await api.mutate("approveSuggestions", { ids })).userErrors).toMatchObject([
      { code: "STALE" },
      { code: "STALE" },
    ]);
    expect(Object.keys(await pending(await restored(graph))).join()).not.toContain("eruption");
  });

  it("is filled and approved in bulk from the command line", async () => {
    const graph = await graphWith(ARTICLES);
    await commands.run("tag", graph, "--above", "0.1");
    expect(await tagsOf(graph)).toEqual(expect.arrayContaining(["both: Baking", "both: Chess", "eruption: Volcanoes"]));
  });
});

describe("a trained tagger", () => {
  const TRAIN = { text: "The express train left the station late, because of work on the railway." };
  let graph;
  beforeAll(async () => {
    graph = await api.createGraph(SUBJECTS);
    const rows = Object.entries(BY_DESK).flatMap(([desk, texts]) => texts.map((text) => ({ text, concepts: [desk] })));
    await api.importLines(graph, "documents", rows);
    await api.train(graph, "TAGGER");
  });

  it("learns what no label says, and answers the same from an archive", async () => {
    const { best, calibrated } = await tag(graph, TRAIN);
    expect([best.concept.key, calibrated]).toEqual(["Desk A", true]);
    expect(best.confidence).toBeGreaterThan(0.6);
    const { model } = await api.graph(graph, "model(kind: TAGGER) { validation { examples hit1 f1 } }");
    expect(model.validation.examples).toBe(16);
    expect(model.validation.hit1).toBeGreaterThan(0.8);
    expect((await tag(await restored(graph), TRAIN)).best.confidence).toBeCloseTo(best.confidence);
  });

  it("offers a concept with no examples, and one that was just added", async () => {
    expect((await tag(graph, { text: ERUPTION })).keys[0]).toBe("Volcanoes");
    await api.commit("createConcept", { graph, key: "bees", label: "Beekeeping" });
    const { best } = await tag(graph, {
      text: "Beekeeping needs a hive, a queen, and patience until the honey flows.",
    });
    expect([best.concept.key, best.confidence > 0.5]).toEqual(["bees", true]);
  });

  it("is trained again after an import, and learns from a rejection", async () => {
    const text = "Train drivers' pensions were cut by the railway, and retirement will come later.";
    const alike = { text: "The railway cut the pensions of its train drivers, who will retire later." };
    const before = (await tag(graph, alike)).of("Pensions").confidence;
    await api.commit("createDocument", { graph, text });
    await api.commit("rejectSuggestions", { ids: [(await tag(graph, { text })).of("Pensions").id] });
    const row = JSON.stringify({ text: "A dentist checks every tooth for decay.", concepts: ["Desk B"] });
    const upload = await api.upload(graph, row, { kind: "documents", filename: "more.jsonl", train: "true" });
    await api.ended(upload.body.jobId);
    const { taggerJob, trainingJob } = await api.job(
      upload.body.jobId,
      "... on ImportJob { taggerJob { id } trainingJob { id } }",
    );
    // The index of the documents is not under test.
    if (trainingJob) await api.mutate("cancelJob", { jobId: trainingJob.id });
    succeeded(await api.ended(taggerJob.id));
    expect((await tag(graph, alike)).of("Pensions").confidence).toBeLessThan(before / 2);
  });
});

it("is not sure of a concept whose name the text uses in another sense", async () => {
  const graph = await api.createGraph(
    "id,parent,label\nit,,Computers\nin,it,Input devices\nmouse,in,Mouse\nkeys,in,Keyboard\npen,in,Stylus\nout,it,Printers",
  );
  const confidenceFor = async (text) => (await tag(graph, { text })).of("mouse").confidence;
  const rodent = "A mouse has nested in the barn. Mice breed all year, and one mouse can spoil a sack of grain.";
  const device = "This wireless mouse has five buttons. Pair the mouse with a laptop, and click or scroll on any desk.";
  expect(await confidenceFor(rodent)).toBeLessThan(0.75);
  expect(await confidenceFor(device)).toBeGreaterThan(0.9);
});
