import fc from "fast-check";
import { beforeAll, describe, expect, it } from "vitest";
import { labelledEntities } from "../../src/models/extraction-examples.js";
import { SEEDED } from "../support/arbitraries.js";
import { BIOGRAPHIES, GOOGLE } from "../support/biographies.js";
import { collect } from "../support/client.js";
import { useServer } from "../support/server.js";

const api = useServer();
const extract = async (input, more = "") =>
  (await api.ask("extractConcepts", input, `suggestions { id confidence span { start end text } ${more} }`))
    .suggestions;
const textsOf = (suggestions) => suggestions.map(({ span }) => span.text);
const named = (suggestions, text) => suggestions.find(({ span }) => span.text === text);
const APPROVED =
  "change { id } entities { id name description memberships { nodes { origin concept { label } span { start end text } } } }";
const examplesOf = async (key) =>
  labelledEntities(api.services.db, (await api.services.db.graph.findUnique({ where: { key } })).id);

describe("on a new graph", () => {
  it("finds nested concepts", async () => {
    const suggestions = await extract({ graph: await api.createGraph(), ...GOOGLE });
    expect(textsOf(suggestions).slice(0, 3)).toEqual([
      "company",
      "technology company",
      "multinational technology company",
    ]);
  });

  it("finds them in Chinese", async () => {
    const graph = await api.createGraph(undefined, "zh-Hans");
    const suggestions = await extract({ graph, name: "云帆", description: "𠮷《云帆》是一部历史小说，作者是某人。" });
    expect(textsOf(suggestions)).toEqual(["小说", "历史小说"]);
  });

  it("reads a shop's listing by the item's name", async () => {
    const listing = {
      name: "Harbour Seals Big Crest Lunch Cooler - Teal",
      description:
        "Show your pride at work! A zip pocket and a shoulder strap make this lunch cooler the perfect choice for fans.",
    };
    expect(textsOf(await extract({ graph: await api.createGraph(), ...listing }))).toEqual(["cooler", "lunch cooler"]);
  });

  it("is surer of what the graph has a label for, in the plural too", async () => {
    const listing = { name: "Breeze 40", description: "Sleep well in summer with this quiet tower fan." };
    const confidenceIn = async (csv) =>
      named(await extract({ graph: await api.createGraph(csv), ...listing }), "tower fan")?.confidence ?? 0;
    expect(await confidenceIn("id,label\nt,Tower Fans")).toBeGreaterThan((await confidenceIn()) + 0.1);
  });

  it("gives the head phrase of a bare title", async () => {
    const [graph, title] = [await api.createGraph(), "Delivery Driver - Leeds (Part Time)"];
    expect(textsOf(await extract({ graph, name: title, description: title }))).toEqual(["Driver", "Delivery Driver"]);
  });

  it.each([
    ["en", "Paracetamol", "It is not an NSAID.", []],
    ["en", "Paracetamol", "Paracetamol is not an NSAID but a painkiller.", ["painkiller"]],
    ["zh", "安宁", "安宁不是抗生素，而是一种药物。", ["药物"]],
  ])("does not offer what the text denies (%#)", async (language, name, description, expected) => {
    const graph = await api.createGraph(undefined, language);
    expect(textsOf(await extract({ graph, name, description }))).toEqual(expected);
  });

  it("warns of text in another language, also in a bulk job", async () => {
    const graph = await api.createGraph();
    const entity = { name: "Rhein", description: "Der Rhein ist ein Fluss in Europa." };
    const warnings = [expect.stringMatching(/Rhein.* does not seem to be in English/)];
    const ask = (input) => api.ask("extractConcepts", { graph, ...input }, "suggestions { id } warnings");
    expect(await ask(entity)).toEqual({ suggestions: [], warnings });
    expect((await ask(GOOGLE)).warnings).toEqual([]);

    await api.commit("createEntity", { graph, ...entity });
    const { job } = await api.commit("extractFromEntities", { graph }, "job { id }");
    await api.ended(job.id);
    expect(await api.job(job.id, "... on SuggestionJob { warnings }")).toMatchObject({ warnings });
  });

  it("reads a long description to its end", async () => {
    const description = `${"Rain fell on the hills, and the roads stayed closed. ".repeat(60)}Zorblax is a board game.`;
    expect(textsOf(await extract({ graph: await api.createGraph(), name: "Zorblax", description }))).toContain(
      "board game",
    );
  });

  it.each([
    ["en", "Acme", "Acme is a famous café chain.", /chain$/],
    ["zh", "云帆", "云帆是一部历史小说。", /小说$/],
  ])("gives offsets into the text exactly as given, in %s", async (language, name, sentence, head) => {
    const graph = await api.createGraph(undefined, language);
    const pieces = ["🎁", "👩‍🍳", "e\u0301", "İ", "ß", "ﬁ", "ŉ", "𠮷", "茶", "\r\n", "  ", "\u200b", "[SEP]", "x"];
    const noise = fc.array(fc.constantFrom(...pieces), { maxLength: 8 }).map((picked) => picked.join(""));
    const property = fc.asyncProperty(noise, noise, async (before, after) => {
      const description = `${before} ${sentence.normalize("NFD")} ${after}`;
      const suggestions = await extract({ graph, name, description });
      expect(textsOf(suggestions)).toContainEqual(expect.stringMatching(head));
      for (const { span } of suggestions) {
        expect(description.slice(span.start, span.end)).toBe(span.text);
        expect(span.text.isWellFormed() && !/^\p{M}/u.test(description.slice(span.end))).toBe(true);
      }
    });
    await fc.assert(property, { ...SEEDED, numRuns: 25 });
  });

  it("says which spans are concepts already, and where the others would go", async () => {
    const graph = await api.createGraph("id,parent,label\nc,,Company\nf,,Fruit");
    const suggestions = await extract(
      { graph, ...GOOGLE },
      "concept { key } suggestedParents(limit: 1) { parent { key } }",
    );
    expect(named(suggestions, "company")).toMatchObject({ concept: { key: "c" }, suggestedParents: [] });
    expect(named(suggestions, "technology company")).toMatchObject({
      concept: null,
      suggestedParents: [{ parent: { key: "c" } }],
    });
  });

  it("prunes by the graph's own exclusive pairs, unless the pruner is off", async () => {
    const graph = await api.createGraph();
    const pair = { graph, first: "Technology Company", second: "company" };
    const added = await api.commit("addExclusivePair", pair, "graph { exclusivePairs { first second } }");
    expect(added.graph.exclusivePairs).toEqual([{ first: "company", second: "technology company" }]);
    expect(textsOf(await extract({ graph, ...GOOGLE }))).not.toContain("company");
    expect(textsOf(await extract({ graph, ...GOOGLE, pruner: false }))).toContain("company");
    await api.commit("removeExclusivePair", pair);
    expect(textsOf(await extract({ graph, ...GOOGLE }))).toContain("company");
  });

  it.each([
    ["en", { description: " " }, "description is empty"],
    ["en", { description: "a ".repeat(10_001) }, "limit is 20000"],
    ["en", { name: "" }, "name is empty"],
    ["en", { name: null }, "either a name"],
    ["fi", {}, 'no extraction model for the graph\'s language, "fi"'],
  ])("refuses bad input (%#)", async (language, input, cause) => {
    const graph = await api.createGraph(undefined, language);
    await expect(extract({ graph, ...GOOGLE, ...input })).rejects.toMatchObject({
      code: "INVALID",
      message: expect.stringContaining(cause),
    });
  });
});

describe("deciding", () => {
  it("creates the entity and the concepts once, and keeps the spans", async () => {
    const graph = await api.createGraph("id,label\nc,Company");
    const ids = (await extract({ graph, ...GOOGLE })).map(({ id }) => id);
    for (const description of [undefined, "Another text."]) {
      const { userErrors } = await api.mutate("approveSuggestions", { ids: [ids[0]], description });
      expect(userErrors).toMatchObject([{ code: "INVALID", field: ["input", "ids", "0"] }]);
    }
    await api.commit("approveSuggestions", { ids: [ids[0]], description: GOOGLE.description });
    const { entities } = await api.commit("approveSuggestions", { ids: ids.slice(0, 2) }, APPROVED);
    expect(entities).toMatchObject([GOOGLE]);
    expect(entities[0].memberships.nodes).toEqual([
      { origin: "SUGGESTED", concept: { label: "Company" }, span: { start: 47, end: 54, text: "company" } },
      {
        origin: "SUGGESTED",
        concept: { label: "technology company" },
        span: { start: 36, end: 54, text: "technology company" },
      },
    ]);
    expect(await api.commit("approveSuggestions", { ids: ids.slice(0, 2) }, APPROVED)).toMatchObject({
      change: null,
      entities,
    });
    expect(await api.graph(graph, "conceptCount entities { totalCount }")).toEqual({
      conceptCount: 2,
      entities: { totalCount: 1 },
    });
    expect((await api.mutate("rejectSuggestions", { ids: [ids[0]] })).userErrors).toMatchObject([{ code: "CONFLICT" }]);
  });

  it("follows an edited description, and is stale once the words are gone", async () => {
    const graph = await api.createGraph();
    const entityId = (await api.commit("createEntity", { graph, ...GOOGLE }, "entity { id }")).entity.id;
    const [short, long] = await extract({ graph, entityId });
    await api.commit("approveSuggestions", { ids: [short.id] });
    const edit = async (description) =>
      (
        await api.commit(
          "updateEntity",
          { entityId, description },
          "entity { memberships { nodes { span { start text } } } }",
        )
      ).entity.memberships.nodes;
    expect(await edit("A big Company.")).toEqual([{ span: { start: 6, text: "Company" } }]);
    expect((await api.mutate("approveSuggestions", { ids: [long.id] })).userErrors).toMatchObject([{ code: "STALE" }]);
    expect(await edit(null)).toEqual([{ span: null }]);
  });

  it("never offers a rejected span again, and passes it to training", async () => {
    const graph = await api.createGraph();
    const [first, second] = await extract({ graph, ...GOOGLE });
    const reject = () =>
      api.commit("rejectSuggestions", { ids: [second.id], description: GOOGLE.description }, "change { id }");
    expect([(await reject()).change, (await reject()).change]).toEqual([{ id: expect.any(String) }, null]);
    expect(await examplesOf(graph)).toEqual([{ ...GOOGLE, concepts: [], rejected: ["technology company"] }]);
    expect(textsOf(await extract({ graph, ...GOOGLE }))).not.toContain("technology company");

    const { entities } = await api.commit(
      "approveSuggestions",
      { ids: [first.id], description: GOOGLE.description },
      APPROVED,
    );
    expect(textsOf(await extract({ graph, entityId: entities[0].id }))).not.toContain("technology company");
    expect(await examplesOf(graph)).toEqual([{ ...GOOGLE, concepts: ["company"], rejected: ["technology company"] }]);
  });
});

describe("training", () => {
  const query = {
    name: "Mira Voss",
    description: "Mira Voss was a Danish engineer and teacher. The family lived in a small house.",
  };
  /** Each epoch's figures, and then the model's. */
  async function validationsOf(jobId) {
    const fields = "validation { precision recall f1 }";
    const { epochs, model } = await api.job(jobId, `... on TrainingJob { epochs { ${fields} } model { ${fields} } }`);
    expect(epochs).not.toEqual([]);
    return [...epochs, model].map(({ validation }) => validation);
  }
  let graph;
  beforeAll(async () => {
    graph = await api.createGraph();
    await api.importLines(graph, "entities", BIOGRAPHIES);
  });

  it("learns from the graph's labels, and reports as it goes", async () => {
    const id = await api.startTraining(graph, "CONCEPT_EXTRACTOR");
    const status = "status stage loss model { validation { recall } featureImportances { feature importance } }";
    const events = await collect(api.subscribe(`subscription { trainingStatus(jobId: "${id}") { ${status} } }`));
    expect(events.map(({ stage }) => stage)).toEqual(expect.arrayContaining(["encoding", "training"]));
    const { validation, featureImportances } = events.at(-1).model;
    expect(validation.recall).toBeGreaterThan(0.9);
    expect(featureImportances.reduce((total, { importance }) => total + importance, 0)).toBeCloseTo(1);
    expect(textsOf(await extract({ graph, ...query })).toSorted()).toEqual(["Danish engineer", "engineer"]);
  });

  it("does not offer what the text denies, or only relates to the entity", async () => {
    for (const words of ["was not a Danish painter", "was a model for a Danish painter"]) {
      const texts = textsOf(await extract({ graph, name: query.name, description: `${query.name} ${words}.` }));
      expect(texts.filter((text) => text.endsWith("painter"))).toEqual([]);
    }
  });

  it("still gives the head phrase of a bare title", async () => {
    const title = { graph, name: "Garden Hose 20 m", description: "Garden Hose 20 m" };
    const { model, suggestions } = await api.ask(
      "extractConcepts",
      title,
      "model { id } suggestions { span { text } }",
    );
    expect([model, textsOf(suggestions)]).toEqual([null, ["Hose", "Garden Hose"]]);
  });

  it("gives no precision or F1 while nothing has been rejected", async () => {
    const [{ id }] = (await api.graph(graph, "jobs(first: 1) { nodes { id } }")).jobs.nodes;
    for (const figures of await validationsOf(id))
      expect(figures).toEqual({ precision: null, recall: expect.any(Number), f1: null });
  });

  it("learns from decisions what the reader alone does not", async () => {
    const decided = BIOGRAPHIES.slice(0, 30).map(({ origin, concepts: [trade], ...entity }) => ({
      ...entity,
      concepts: [trade, "teacher"],
      rejectedConcepts: [`${origin} ${trade}`],
    }));
    await api.importLines(graph, "entities", decided);
    const validations = await validationsOf((await api.train(graph, "CONCEPT_EXTRACTOR")).id);
    for (const figures of validations)
      expect(figures).toEqual({ precision: expect.any(Number), recall: expect.any(Number), f1: expect.any(Number) });
    expect(validations.at(-1).f1).toBeGreaterThan(0.9);
    const painter = { graph, ...query, description: query.description.replace("engineer", "painter") };
    expect(textsOf(await extract(painter)).toSorted()).toEqual(["painter", "teacher"]);
    expect(textsOf(await extract({ ...painter, selector: false })).toSorted()).not.toEqual(["painter", "teacher"]);
  });

  it("can keep to the paper's five features", async () => {
    const { model } = await api.train(graph, "CONCEPT_EXTRACTOR", {
      conceptExtractor: { selectorFeatures: "PAPER", maxEpochs: 1 },
    });
    expect(
      (await api.node(model.id, "... on Model { featureImportances { feature } }")).featureImportances,
    ).toHaveLength(5);
  });

  it("can be cancelled, and refuses a graph with too few labels", async () => {
    const jobId = await api.startTraining(graph, "CONCEPT_EXTRACTOR");
    await expect.poll(async () => (await api.job(jobId)).status).toBe("RUNNING");
    await api.commit("cancelJob", { jobId });
    expect(await api.ended(jobId)).toMatchObject({ status: "CANCELLED", model: null });
    const { userErrors } = await api.mutate("trainModel", {
      graph: await api.createGraph(),
      kind: "CONCEPT_EXTRACTOR",
    });
    expect(userErrors[0].message).toMatch(/needs 20 entities.*has 0/);
  });
});
