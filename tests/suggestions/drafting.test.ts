import { afterAll, beforeEach, describe, expect, it } from "vitest";
import { useCommands } from "../cli/use-commands.js";
import { startChatServer } from "../support/chat-server.js";
import { succeeded } from "../support/client.js";
import { GROCERIES } from "../support/groceries.js";
import { HOUSEWARES } from "../support/housewares.js";
import { groceryQueue } from "../support/queued.js";
import { useServer } from "../support/server.js";

const chat = await startChatServer();
const api = useServer(chat.settings);
const { run } = useCommands(api);
afterAll(() => chat.close());

const SHOP = "id,parent,label,definition\nfood,,food,What is eaten.\nleek,food,leek,\npotato,food,potato,";
const DRAFT = `id confidence opinion { model } review { text }
  ... on TextSuggestion { concept { key } kind language value }
  ... on ParentSuggestion { label parent { key } adopts { label } entities { name } }`;

beforeEach(() => {
  chat.questions.length = 0;
  chat.reply = ({ concept: { label } }) => ({
    definition: `About ${label}.`,
    synonyms: [`${label} one`, `${label} two`],
    translations: ["de", "fr", "it"].map((language) => ({ language, label: `${label}-${language}` })),
  });
});

const job = async (mutation, input) =>
  succeeded(await api.ended((await api.commit(mutation, input, "job { id }")).job.id));
const draft = (graph, drafts, more = {}) => job("draftSuggestions", { graph, drafts, ...more });
const queue = async (graph, filter = "") =>
  (await api.graph(graph, `reviewQueue(filter: { ${filter} }, order: OLDEST_FIRST) { nodes { ${DRAFT} } }`)).reviewQueue
    .nodes;
const values = async (graph) => (await queue(graph)).map(({ value, label }) => value ?? label);
const approve = (ids, more = {}) => api.mutate("approveSuggestions", { ids, ...more }, "change { id }");
const undo = ({ change }) => api.commit("undoChange", { changeId: change.id });
const only = async (graph, ...keys) => ({
  conceptIds: await Promise.all(keys.map((key) => api.conceptId(graph, key))),
});
const setTexts = async (graph, key, ...texts) =>
  api.commit("setConceptTexts", {
    conceptId: await api.conceptId(graph, key),
    texts: [{ kind: "PREFERRED_LABEL", value: key }, ...texts],
  });

describe("drafted texts", () => {
  it("are only what concepts lack, at one request for each concept, and cost nothing again", async () => {
    const graph = await api.createGraph(SHOP);
    await setTexts(
      graph,
      "leek",
      { kind: "PREFERRED_LABEL", value: "Lauch", language: "de-CH" },
      { kind: "DEFINITION", value: "Ein Gemüse.", language: "de" },
    );
    await setTexts(
      graph,
      "potato",
      { kind: "DEFINITION", value: "A tuber.", language: "en-GB" },
      { kind: "PREFERRED_LABEL", value: "Kartoffel", language: "de" },
    );
    const ask = () => draft(graph, ["DEFINITIONS", "TRANSLATIONS"], { languages: ["DE"] });
    const { id } = await ask();
    const drafts = [
      { concept: { key: "food" }, kind: "PREFERRED_LABEL", language: "de", value: "food-de" },
      {
        concept: { key: "leek" },
        kind: "DEFINITION",
        language: "en",
        value: "About leek.",
        opinion: { model: "stand-in" },
      },
    ];
    expect(await queue(graph)).toMatchObject(drafts);
    expect(await api.job(id, "... on SuggestionJob { method languageModel { expectedRequests requests } }")).toEqual({
      method: "DRAFT",
      languageModel: { expectedRequests: 2, requests: 2 },
    });
    await ask();
    expect(await queue(graph)).toMatchObject(drafts);
    expect(chat.questions).toHaveLength(2);
  });

  it("can be corrected, approved twice, and undone", async () => {
    const graph = await api.createGraph(SHOP);
    await draft(graph, ["DEFINITIONS"]);
    const [leek, potato] = await queue(graph);
    for (const [ids, more] of [
      [[leek.id], { text: " " }],
      [[leek.id, potato.id], { text: "Both." }],
      [[leek.id], { label: "Leek" }],
    ])
      expect((await approve(ids, more)).userErrors).toMatchObject([{ code: "INVALID" }]);
    const approval = await approve([leek.id], { text: "A long\nonion. " });
    expect(await api.concept(graph, "leek", "definition")).toEqual({ definition: "A long\nonion." });
    expect(await queue(graph, "status: APPROVED")).toMatchObject([{ review: { text: "A long\nonion." } }]);
    expect(await approve([leek.id])).toEqual({ change: null, userErrors: [] });
    expect((await approve([leek.id], { text: "Another." })).userErrors).toMatchObject([{ code: "STALE" }]);
    await undo(approval);
    expect(await api.concept(graph, "leek", "definition")).toEqual({ definition: null });
    expect(await values(graph)).toEqual(["About leek.", "About potato."]);
  });

  it("leave the queue while the concept has such a text, and never replace it", async () => {
    const graph = await api.createGraph(SHOP);
    await draft(graph, ["DEFINITIONS", "SYNONYMS"], await only(graph, "leek"));
    const [definition] = await queue(graph);
    await setTexts(
      graph,
      "leek",
      { kind: "DEFINITION", value: "Mine." },
      { kind: "ALTERNATIVE_LABEL", value: "Leek One" },
    );
    expect(await values(graph)).toEqual(["leek two"]);
    expect((await approve([definition.id])).userErrors).toMatchObject([{ code: "STALE" }]);
    await setTexts(graph, "leek");
    expect(await values(graph)).toEqual(["About leek.", "leek one", "leek two"]);
  });

  it("stay in the queue beside a name whose accents make another word", async () => {
    const graph = await api.createGraph(SHOP);
    chat.reply = () => ({ synonyms: ["Pâtés", "Épices", "Crème"] });
    await draft(graph, ["SYNONYMS"], await only(graph, "leek"));
    const names = ["Pâtes", "ÉPICES", "creme"].map((value) => ({ kind: "ALTERNATIVE_LABEL", value }));
    await setTexts(graph, "leek", ...names);
    expect(await values(graph)).toEqual(["Pâtés"]);
  });

  it("are approved in bulk only on purpose, from an archive too", async () => {
    const original = await api.createGraph(SHOP);
    const { id: jobId } = await draft(original, ["SYNONYMS", "TRANSLATIONS"], {
      languages: ["fr"],
      ...(await only(original, "leek")),
    });
    const approveAll = async (graph, filter) =>
      (await api.commit("approveAbove", { graph, filter }, "approvedCount")).approvedCount;
    expect(await approveAll(original, { minConfidence: 0 })).toBe(0);
    expect(await approveAll(original, { minConfidence: 0.01, jobId })).toBe(0);
    expect(String(await api.export(original, "queue"))).toContain("leek,label (fr): leek-fr,leek");

    const graph = await api.createGraph();
    succeeded(await api.import(graph, await api.export(original, "archive"), { kind: "archive" }));
    expect(await approveAll(graph, { minConfidence: 0, kind: "TEXT" })).toBe(3);
    expect(await api.concept(graph, "leek", 'label french: label(language: "fr") synonyms')).toEqual({
      label: "leek",
      french: "leek-fr",
      synonyms: ["leek one", "leek two"],
    });
  });

  it("count as wrong in a spot check when they had to be corrected", async () => {
    const precisionAfter = async (more) => {
      const graph = await api.createGraph(GROCERIES);
      await draft(graph, ["DEFINITIONS"]);
      const filter = { kind: "TEXT" };
      const { suggestions } = await api.commit("startSpotCheck", { graph, filter, size: 8 }, "suggestions { id }");
      for (const { id } of suggestions) await approve([id], more);
      const preview = "approvalPreview(filter: { kind: TEXT, minConfidence: 0 }) { leastPrecision }";
      return (await api.graph(graph, preview)).approvalPreview.leastPrecision;
    };
    expect(await precisionAfter({})).toBeGreaterThan(0.3);
    expect(await precisionAfter({ text: "Better." })).toBe(0);
  });

  it("are dropped and counted when a user could not give them, or the graph has them", async () => {
    const graph = await api.createGraph(SHOP);
    chat.reply = () => ({ definition: "a\0b", synonyms: ["x".repeat(2001), "Potato", " baby\nleek"] });
    const { warnings } = await draft(graph, ["DEFINITIONS", "SYNONYMS"], await only(graph, "leek"));
    expect(await values(graph)).toEqual(["baby leek"]);
    expect(warnings).toEqual([expect.stringMatching(/2 drafts.*too long/), expect.stringMatching(/1 draft.*already/)]);
  });

  it("stop at the budget, and go on from there in the next job", async () => {
    const graph = await api.createGraph(SHOP);
    const ask = () => draft(graph, ["DEFINITIONS"], { maxRequests: 1 });
    expect(await ask()).toMatchObject({ suggestionCount: 1, warnings: [expect.stringContaining("budget")] });
    expect(await ask()).toMatchObject({ suggestionCount: 2, warnings: [] });
  });

  it.each([
    [{ drafts: [] }, "drafts"],
    [{ drafts: ["TRANSLATIONS"] }, "languages"],
    [{ drafts: ["TRANSLATIONS"], languages: ["German"] }, "languages"],
    [{ drafts: ["SYNONYMS"], languages: ["de"] }, "languages"],
    [{ drafts: ["SYNONYMS"], conceptIds: [] }, "conceptIds"],
    [{ drafts: ["SYNONYMS"], maxRequests: 0 }, "maxRequests"],
  ])("are refused for %j", async (input, field) => {
    const { userErrors } = await api.mutate("draftSuggestions", { graph: await api.createGraph(), ...input });
    expect(userErrors).toMatchObject([{ code: "INVALID", field: expect.arrayContaining([field]) }]);
  });

  it("are asked for and listed on the command line, unless the model is off", async () => {
    const graph = await api.createGraph(SHOP);
    expect((await run("draft", graph, "leek", "--definitions", "--translate", "de,fr")).stdout).toContain(
      "Queued 3 drafts",
    );
    expect((await run("review", graph, "--kind", "text")).stdout).toMatch(/food > leek\W+label \(de\): leek-de/);
    await api.services.db.graph.update({ where: { key: graph }, data: { usesLanguageModel: false } });
    expect(await run("draft", graph, "--synonyms")).toMatchObject({ code: 3, output: expect.stringContaining("off") });
  });
});

it("drafts children for thin branches and named leaves, without what the graph or its queue has", async () => {
  const shop = await groceryQueue(api, `${GROCERIES}\nbread,food,bread\nbagel,bread,bagel`);
  const { graph } = shop;
  await shop.queue(shop.parent("brioche", "food", 0.7));
  chat.reply = () => ({ children: ["Bagel", "bagels", "brioche", "sourdough"] });
  await draft(graph, ["CHILDREN"]);
  expect(chat.questions.map(({ concept }) => concept.label)).toEqual(["bread"]);
  const drafts = await queue(graph);
  expect(drafts).toMatchObject([
    { label: "brioche", confidence: 0.7 },
    { label: "sourdough", parent: { key: "bread" }, confidence: 0, opinion: { model: "stand-in" } },
  ]);
  await approve([drafts[1].id]);
  expect((await api.concept(graph, "bread", "childCount")).childCount).toBe(2);

  chat.reply = () => ({ children: ["espresso"] });
  await draft(graph, ["CHILDREN"], await only(graph, "coffee", "fruit"));
  expect((await queue(graph)).slice(1)).toMatchObject([{ label: "espresso", parent: { key: "coffee" } }]);
});

describe("names for what is missing", () => {
  const LABELS = ["Frying pans", "Sauce pans", "Grill pans", "Kettles", "Toasters", "Aprons", "Whisks", "Sieves"];
  const KITCHEN = ["id,parent,label", "k,,Kitchen", ...LABELS.map((label) => `${label},k,${label}`)].join("\n");

  it.each([
    [{ name: "Stovetop cookware" }, { label: "Stovetop cookware", opinion: { model: "stand-in" } }],
    [{ name: "kettles" }, { label: "Pans", opinion: null }],
    ["I cannot say.", { label: "Pans", opinion: null }],
  ])("names a group when the reply is %j", async (reply, expected) => {
    const graph = await api.createGraph(KITCHEN);
    chat.reply = ({ members }) => (members.includes("Sauce pans") ? reply : { name: "" });
    await job("suggestGroups", { graph });
    expect((await queue(graph)).find(({ adopts }) => adopts.some(({ label }) => label === "Sauce pans"))).toMatchObject(
      expected,
    );
  });

  it("names the concept that some items lack", async () => {
    const graph = await api.createGraph(HOUSEWARES);
    const doormats = ["Coir doormat", "Rubber doormat", "Washable striped doormat", "Large outdoor doormat"];
    await api.importLines(
      graph,
      "entities",
      doormats.map((name) => ({ name })),
    );
    chat.reply = ({ members }) => (members ? { name: "Entrance mats" } : {});
    await job("classifyEntities", { graph });
    const [offer] = await queue(graph, "kind: PARENT, bestOnly: true");
    expect(offer).toMatchObject({ label: "Entrance mats", opinion: { model: "stand-in" } });
    expect(offer.entities.map(({ name }) => name).sort()).toEqual(doormats.toSorted());
    expect(offer.confidence).toBeLessThanOrEqual(0.5);
  });
});
