import { setTimeout as sleep } from "node:timers/promises";
import { beforeAll, describe, expect, test } from "vitest";
import { activeModel, loadModel, saveModel } from "../../src/models/store.js";
import { expandSet } from "../../src/suggestions/expand-set.js";
import { ATLAS_DOCUMENTS, ATLAS_ENTITIES, CLASSES } from "../support/atlas.js";
import { GROCERIES } from "../support/groceries.js";
import { LARDER_DOCUMENTS, MEATS } from "../support/larder.js";
import { useServer } from "../support/server.js";

const api = useServer();
const SEEDS = CLASSES.states.slice(0, 3);
const OTHER_STATES = CLASSES.states.slice(3);
const FIELDS = "className negativeClassNames warnings seeds { id } suggestions { id name confidence entity { id } }";
/** Naming the class is most of a query's time. */
const UNNAMED = { options: { guidance: "NONE" } };
const INDEX = "model(kind: SET_EXPANDER) { index { documents mentions candidates minedNames encodedTexts } }";

const expand = (graph, input, fields = FIELDS) =>
  api.ask("expandSet", { graph, seeds: input?.conceptId ? null : SEEDS, limit: 5, ...input }, fields);
const namesOf = ({ suggestions }) => suggestions.map(({ name }) => name);
const idsOf = (suggestions) => suggestions.map(({ id }) => id);
const strays = (answer, wanted = OTHER_STATES) => namesOf(answer).filter((name) => !wanted.includes(name));

async function atlas({ entities = ATLAS_ENTITIES, documents = ATLAS_DOCUMENTS, language, options } = {}) {
  const graph = await api.createGraph(undefined, language);
  if (entities.length > 0) await api.importLines(graph, "entities", entities);
  await api.importLines(graph, "documents", documents);
  await api.train(graph, "SET_EXPANDER", { setExpander: options ?? { mining: false } });
  return graph;
}

describe("on an indexed corpus", () => {
  let graph;
  beforeAll(async () => (graph = await atlas()));

  test("finds the other states, names their class, and says the same again", async () => {
    const answer = await expand(graph);
    expect(answer.suggestions).toHaveLength(5);
    expect(strays(answer)).toEqual([]);
    expect(answer.className).toMatch(/states$/);
    expect(answer.negativeClassNames.length).toBeGreaterThan(0);
    const confidences = answer.suggestions.map(({ confidence }) => confidence);
    expect(confidences).toEqual(confidences.toSorted((a, b) => b - a));
    await expand(graph, { seeds: ["zinc"], ...UNNAMED });
    expect(await expand(graph)).toEqual(answer);
    expect(namesOf(await expand(graph, { seeds: ["ohio", "TEXAS", "Illinois"] }))).toEqual(namesOf(answer));
  });

  test("shows by its confidences where the class ends", async () => {
    const { suggestions } = await expand(graph, { limit: 20 });
    const likely = suggestions.filter(({ confidence }) => confidence >= 0.5);
    expect(namesOf({ suggestions: likely }).sort()).toEqual(OTHER_STATES.toSorted());
    expect(suggestions.at(-1).confidence).toBeLessThan(0.05);
  });

  test.each([
    { guidance: "NONE" },
    { guidance: "STRICT" },
    { guidance: "NO_FILTER" },
    { aggregator: "SCORE" },
    { scoring: "PAPER" },
    { scoring: "AUTHORS" },
    { nameGeneration: "EVERY_ROUND" },
    { evidence: "MENTIONS" },
    { classFit: "PAPER", ranking: "ORDER_ADDED" },
  ])("works with %o", async (options) => {
    const answer = await expand(graph, { options, limit: 3 });
    expect(namesOf(answer)).toHaveLength(3);
    expect(strays(answer)).toEqual([]);
    expect(answer.className === null).toBe(options.guidance === "NONE");
    expect(answer.negativeClassNames.length === 0).toBe(["NONE", "NO_FILTER"].includes(options.guidance));
  });

  test("takes the class name from the user", async () => {
    const answer = await expand(graph, { seeds: ["copper"], className: "metals" });
    expect(answer.className).toBe("metals");
    expect(strays(answer, CLASSES.metals)).toEqual([]);
  });

  test.each(["metals", "states"])(
    "follows the name %s between seeds of two classes, by the local score alone",
    async (className) => {
      const options = { guidance: "NO_FILTER", scoring: "PAPER", ranking: "ORDER_ADDED" };
      const answer = await expand(graph, { seeds: ["Ohio", "copper"], className, options, limit: 3 });
      expect(namesOf(answer)).toHaveLength(3);
      expect(strays(answer, CLASSES[className])).toEqual([]);
    },
  );

  test("leaves out what fits a negative name better, even if the list is then short", async () => {
    const count = async (guidance) => (await expand(graph, { options: { guidance }, limit: 30 })).suggestions.length;
    expect(await count("NO_FILTER")).toBe(ATLAS_ENTITIES.length - SEEDS.length);
    expect(await count("STRICT")).toBeLessThan(ATLAS_ENTITIES.length - SEEDS.length - 3);
  });

  test("is steered by what is excluded", async () => {
    const seeds = ["Ohio", "Chicago", "Texas", "Boston"];
    expect(strays(await expand(graph, { seeds, exclude: ["Seattle", "Denver"], limit: 3 }), CLASSES.states)).toEqual(
      [],
    );
    expect(strays(await expand(graph, { seeds, exclude: ["Iowa", "Nevada"], limit: 3 }), CLASSES.cities)).toEqual([]);
  });

  test("serves the mentions as evidence", async () => {
    const fields = "suggestions { name mentions(first: 1) { totalCount nodes { span { text } document { text } } } }";
    const [{ name, mentions }] = (await expand(graph, UNNAMED, fields)).suggestions;
    expect(mentions.totalCount).toBe(5);
    expect(mentions.nodes).toEqual([{ span: { text: name }, document: { text: expect.stringContaining(name) } }]);
  });

  test.each([
    [{ seeds: ["Ohio", "Ilinois"] }, "NOT_FOUND", /"Ilinois".*Did you mean "Illinois"/],
    [{ exclude: ["Atlantis"] }, "NOT_FOUND", /"Atlantis".*"Atlanta"/],
    [{ exclude: ["Ohio"] }, "INVALID", /"Ohio" is both/],
    [{ seeds: [] }, "INVALID", /Give either some seeds/],
    [{ seeds: new Array(101).fill("Ohio") }, "INVALID", /101 items, and the limit is 100/],
    [{ limit: 201 }, "INVALID", /from 1 to 200/],
  ])("refuses bad input (%#)", async (input, code, message) => {
    await expect(expand(graph, input)).rejects.toMatchObject({ code, message: expect.stringMatching(message) });
  });

  test("holds up no other query, and stops when its client goes away", async () => {
    const groceries = await api.createGraph(GROCERIES);
    const place = () => api.ask("suggestParents", { graph: groceries, label: "kiwi" }, "suggestions { id }");
    await place();
    const gone = new AbortController();
    const caller = { ...api.services, actor: null, signal: gone.signal };
    const query = { graph, seeds: SEEDS, limit: 200, options: { nameGeneration: "EVERY_ROUND" } };
    const expansions = Promise.allSettled(Array.from({ length: 50 }, () => expandSet(caller, query)));
    await sleep(100);
    expect((await place()).suggestions).toHaveLength(5);
    gone.abort();
    expect((await expansions).filter(({ reason }) => reason?.name === "AbortError").length).toBeGreaterThan(25);
    expect(strays(await expand(graph))).toEqual([]);
  });

  // The last two change the graph.
  test("looks up seeds that are in the documents but not in the index", async () => {
    const texts = ["The governor of Nebraska signed it.", "They sell wire of pure molybdène (Mo+) by the tonne."];
    await api.importLines(
      graph,
      "documents",
      texts.map((text) => ({ text })),
    );
    const { seeds, ...states } = await expand(graph, { seeds: ["nebraska"], limit: 3, ...UNNAMED });
    expect(strays(states, CLASSES.states)).toEqual([]);
    const { entities } = await api.commit(
      "approveSuggestions",
      { ids: idsOf(seeds), label: "state" },
      "entities { name }",
    );
    expect(entities).toEqual([{ name: "Nebraska" }]);

    const metals = await expand(graph, { seeds: ["Molybdene (Mo+)"], limit: 3, ...UNNAMED });
    expect(namesOf(metals)).toHaveLength(3);
    expect(strays(metals, CLASSES.metals)).toEqual([]);
    await expect(expand(graph, { seeds: ["govern"] })).rejects.toMatchObject({ code: "NOT_FOUND" });
  });

  test("answers from an index in the first format", async () => {
    const { db } = api.services;
    const { id: graphId, revision, language } = await db.graph.findUniqueOrThrow({ where: { key: graph } });
    const { manifest, parts } = await loadModel(db, await activeModel(db, graphId, "SET_EXPANDER"));
    const firstParts = ["names", "masks/keys", "masks/values"];
    await saveModel(
      db,
      { graphId, kind: "SET_EXPANDER", graphRevision: revision, language },
      {
        manifest: { ...manifest, formatVersion: 1 },
        parts: Object.fromEntries(firstParts.map((name) => [name, parts[name]])),
      },
    );
    const answer = await expand(graph, UNNAMED);
    expect(namesOf(answer)).toHaveLength(5);
    expect(strays(answer, [...OTHER_STATES, "Nebraska"])).toEqual([]);
    expect(answer.warnings).toEqual([expect.stringContaining("Train it again")]);
  });
});

test("encodes only what is new, and follows edits meanwhile", async () => {
  const graph = await atlas();
  const first = (await api.graph(graph, INDEX)).model.index;
  expect(first).toMatchObject({ documents: 130, mentions: 130, candidates: 26, minedNames: 0 });

  await api.commit("createEntity", { graph, name: "Nebraska", description: "A state of the United States." });
  const [deleted] = (await expand(graph, UNNAMED)).suggestions.filter(({ name }) => name !== "Nebraska");
  await api.commit("deleteEntity", { entityId: deleted.entity.id });
  const names = namesOf(await expand(graph, { limit: 8, ...UNNAMED }));
  expect(names).toContain("Nebraska");
  expect(names).not.toContain(deleted.name);
  expect((await api.mutate("approveSuggestions", { ids: [deleted.id] })).userErrors[0].code).toBe("STALE");

  await api.train(graph, "SET_EXPANDER");
  await api.importLines(graph, "documents", [{ text: "It snowed all week in Nebraska." }]);
  await api.train(graph, "SET_EXPANDER");
  expect((await api.graph(graph, INDEX)).model.index).toMatchObject({ documents: 131, encodedTexts: 1 });
});

test("commits a set to a concept named after its class, and keeps rejected members out of it", async () => {
  const graph = await atlas();
  const { className, seeds, suggestions } = await expand(graph);
  const [rejected, ...accepted] = suggestions;
  await api.commit("rejectSuggestions", { ids: [rejected.id] });
  expect(namesOf(await expand(graph, UNNAMED))).not.toContain(rejected.name);

  const input = { ids: idsOf([...seeds, ...accepted]) };
  const fields = "change { id } entities { concepts { nodes { id label } } }";
  const { entities } = await api.commit("approveSuggestions", input, fields);
  expect(entities).toHaveLength(7);
  const [concept] = entities[0].concepts.nodes;
  expect(concept.label).toBe(className);
  expect(await api.commit("approveSuggestions", input, fields)).toMatchObject({ change: null, entities });

  const more = await expand(graph, { conceptId: concept.id, limit: 2, ...UNNAMED });
  const known = [...SEEDS, ...suggestions.map(({ name }) => name)];
  expect(namesOf(more).sort()).toEqual(CLASSES.states.filter((name) => !known.includes(name)).sort());
  await api.commit("approveSuggestions", { ids: idsOf(more.suggestions) });
  expect((await api.node(concept.id, "... on Concept { entities { totalCount } }")).entities.totalCount).toBe(9);

  const { concept: other } = await api.commit("createConcept", { graph, label: "place" }, "concept { id }");
  await api.commit("approveSuggestions", { ids: [accepted[0].id], conceptId: other.id });
  expect((await api.node(other.id, "... on Concept { entities { totalCount } }")).entities.totalCount).toBe(1);
});

test("mines names from a bare corpus, and approving one creates its entity", async () => {
  const graph = await atlas({ entities: [], options: {} });
  const answer = await expand(graph, { limit: 3 });
  expect(strays(answer)).toEqual([]);
  const [{ id, name, entity }] = answer.suggestions;
  expect(entity).toBeNull();
  await api.commit("approveSuggestions", { ids: [id] });
  await api.marked(graph);
  const { entities } = await api.graph(graph, "entities { nodes { name mentions { totalCount } } }");
  expect(entities.nodes).toEqual([{ name, mentions: { totalCount: 5 } }]);
});

describe("on a mixed corpus", () => {
  const cities = {
    India: ["Mumbai", "Chennai", "Pune", "Jaipur", "Lucknow"],
    Germany: ["Hamburg", "Munich", "Leipzig", "Dresden", "Bremen"],
  };
  let graph;
  beforeAll(async () => {
    const news = Object.entries(cities).flatMap(([country, names]) =>
      names.map((name) => ({ text: `The mayor of ${name} opened the longest subway in ${country}.` })),
    );
    const entities = [...cities.Germany, ...cities.India].map((name) => ({ name }));
    graph = await atlas({ entities, documents: [...LARDER_DOCUMENTS, ...news], options: {} });
  });

  test("finds common nouns", async () => {
    const answer = await expand(graph, { seeds: MEATS.slice(0, 3), limit: 3, ...UNNAMED });
    expect(namesOf(answer)).toHaveLength(3);
    expect(strays(answer, MEATS)).toEqual([]);
  });

  test("keeps to the region that the seeds share", async () => {
    const answer = await expand(graph, { seeds: cities.India.slice(0, 3), limit: 2, ...UNNAMED });
    expect(namesOf(answer).sort()).toEqual(cities.India.slice(3).sort());
  });

  test("is less sure of a mined name than of the same name as an entity", async () => {
    const query = { seeds: MEATS.slice(0, 3), limit: 1, ...UNNAMED };
    const [mined] = (await expand(graph, query)).suggestions;
    await api.importLines(graph, "entities", [{ name: mined.name }]);
    const [entity] = (await expand(graph, query)).suggestions;
    expect(entity.name).toBe(mined.name);
    expect(mined.confidence).toBeLessThan(entity.confidence);
  });
});

test("expands by descriptions where names say nothing", async () => {
  const graph = await api.createGraph();
  const descriptions = [
    "Waterproof leather boots for hiking.",
    "A steel kettle that boils two litres.",
    "Light running shoes with a foam sole.",
    "A cast iron frying pan.",
    "Suede loafers in sizes 38 to 46.",
    "A cordless drill with two batteries.",
    "Open sandals for the beach.",
    "A saucepan with a glass lid.",
  ];
  await api.importLines(
    graph,
    "entities",
    descriptions.map((description, index) => ({ name: `TX-${index}`, description })),
  );
  expect(namesOf(await expand(graph, { seeds: ["TX-0", "TX-2"], limit: 2, ...UNNAMED })).sort()).toEqual([
    "TX-4",
    "TX-6",
  ]);
});

test("expands by names alone in a graph with no documents and no index", async () => {
  const graph = await api.createGraph();
  expect((await api.mutate("trainModel", { graph, kind: "SET_EXPANDER" })).userErrors[0].message).toMatch(
    /nothing to index/,
  );
  await api.importLines(graph, "entities", ATLAS_ENTITIES);
  const answer = await expand(graph, {}, "model { id } suggestions { name }");
  expect(answer.model).toBeNull();
  expect(namesOf(answer)).toHaveLength(5);
  expect(strays(answer)).toEqual([]);
});

test("expands in Chinese", async () => {
  const [countries, fruits] = ["法国 德国 日本 英国 美国 印度", "苹果 香蕉 葡萄 西瓜 草莓 桃子"].map((names) =>
    names.split(" "),
  );
  const documents = [
    ...countries.flatMap((name) => [`总理访问了${name}并会见其领导人。`, `${name}的首都人口众多。`]),
    ...fruits.flatMap((name) => [`他买了两斤新鲜的${name}。`, `${name}又甜又好吃。`]),
  ].map((text) => ({ text }));
  const graph = await atlas({
    entities: [...fruits, ...countries].map((name) => ({ name })),
    documents,
    language: "zh",
  });
  const answer = await expand(graph, { seeds: countries.slice(0, 3), limit: 3 });
  expect(namesOf(answer).sort()).toEqual(countries.slice(3).sort());
  expect(answer.className).toMatch(/国/);

  await api.importLines(graph, "documents", [{ text: "他买了两斤新鲜的芒果。" }]);
  const fromText = await expand(graph, { seeds: ["芒果"], limit: 1, ...UNNAMED });
  expect(fruits).toContain(namesOf(fromText)[0]);
});
