import { afterAll, beforeAll, beforeEach, describe, expect, it } from "vitest";
import { startChatServer } from "../support/chat-server.js";
import { succeeded } from "../support/client.js";
import { knowingParts, PART_CODES, REASON } from "../support/part-codes.js";
import { useServer } from "../support/server.js";
import { useCommands } from "./use-commands.js";

const KEY = "the-secret-of-the-stand-in";
const chat = await startChatServer();
const api = useServer({ ...chat.settings, TAXOGRAFT_LLM_KEY: KEY });
const { file, run, json } = useCommands(api);
const useOf = async (key) => (await api.graph(key, "languageModel { model isEnabled }")).languageModel;
let graph;

beforeAll(async () => {
  graph = await api.createGraph(PART_CODES);
});
beforeEach(() => {
  Object.assign(chat, { reply: knowingParts, questions: [] });
});
afterAll(() => chat.close());

it("measures the model on a graph, and reaches the server even when every answer is stored", async () => {
  const { trials, languageModel } = await json("llm", "check", graph);
  const [placing] = trials;
  expect(trials.map(({ work }) => work)).toEqual(["PLACE", "FILE", "AUDIT", "NEST"]);
  expect(placing).toMatchObject({ work: "PLACE", questions: 60, answered: 60, inputTokens: 6000, outputTokens: 600 });
  expect(placing.right).toBeGreaterThan(placing.localRight);
  expect(placing.bySureness[0]).toMatchObject({ sureness: "HIGH", count: placing.right, right: placing.right });
  expect(placing.bySureness[0].weight).toBeGreaterThan(0.8);
  expect(chat.questions).toHaveLength(1 + languageModel.requests);

  // A stored trial is not what the check reports.
  await api.services.db.llmTrial.updateMany({ data: { outcomes: [] } });
  chat.questions = [];
  const { stdout } = await run("llm", "check", graph);
  expect(stdout).toContain(`it answered 60 of 60 questions. Of those it got ${placing.right} right`);
  expect(stdout).toContain("Sent 0 requests to stand-in");
  expect(chat.questions).toEqual([{ test: true }]);
});

it("says why the model does not answer, without the key, and exits with 3", async () => {
  expect(await json("llm", "check")).toEqual({ model: "stand-in", answers: true });
  chat.reply = (_, { response }) => void response.writeHead(401).end(`Wrong key: ${KEY}`);
  const { code, output } = await run("llm", "check", graph);
  expect(code).toBe(3);
  expect(output).toContain("does not answer: the server refused the key (401)");
  expect(output).not.toContain(KEY);
});

it("gives a job's cost, and shows the reason as the language model's, and as text", async () => {
  const { output, stdout } = await run("import", graph, file("terms.txt", "zx81q\nqq77k"), "--kind", "terms");
  expect(output).toMatch(/Expecting up to \d+ requests to stand-in in all, with a budget of 5000\./);
  const sent = chat.questions.length;
  expect(stdout).toContain(`Sent ${sent} requests to stand-in: ${100 * sent} tokens in, ${10 * sent} out.`);
  expect((await run("review", graph)).stdout).toContain(`Language model: ${REASON}`);
  const { suggestions } = await json("review", graph);
  expect(suggestions[0].opinion).toEqual({ model: "stand-in", reason: REASON, sureness: "HIGH" });
  const sheet = (await api.export(graph, "queue")).toString();
  expect(sheet).toContain(",languageModel,languageModelReason");
  expect(sheet).toContain(`,stand-in,'${REASON}`);
});

it("asks about one term only with --judge", async () => {
  expect((await run("suggest", graph, "kk19z")).stdout).not.toContain("Language model");
  expect(chat.questions).toEqual([]);
  expect((await run("suggest", graph, "kk19z", "--judge")).stdout).toContain(`Language model: ${REASON}`);
});

it("asks about one item only with --judge, which a sheet does not take", async () => {
  chat.reply = () => ({ reason: REASON, relation: "under", option: "1", sureness: "high" });
  const outcomes = Array(20).fill({ sureness: "high", local: 0.1, isRight: true });
  const trial = {
    graphId: (await api.services.db.graph.findFirst()).id,
    judge: api.services.chatServer.id,
    work: "FILE",
  };
  await api.services.db.llmTrial.deleteMany({ where: trial });
  await api.services.db.llmTrial.create({ data: { ...trial, conceptCount: 65, outcomes } });
  expect((await run("classify", graph, "--name", "mm88x")).stdout).not.toContain("Language model");
  expect((await run("classify", graph, "--name", "mm88x", "--judge")).stdout).toContain(`Language model: ${REASON}`);
  expect((await run("classify", graph, file("items.csv", "name\nx"), "--judge")).code).toBe(2);
});

it("keeps to a job's own budget, and checks its range", async () => {
  const terms = file("more.txt", "jj42x\nvv03w");
  const place = (budget) => json("import", graph, terms, "--kind", "terms", "--max-requests", budget);
  expect(await place("0")).not.toHaveProperty("languageModel");
  expect(chat.questions).toEqual([]);
  expect((await place("1")).languageModel).toMatchObject({ maxRequests: 1, requests: 1 });
  expect(chat.questions).toHaveLength(1);

  const inputs = { placeTerms: { terms: [{ label: "x" }] }, classifyEntities: {}, auditEdges: {}, suggestGroups: {} };
  for (const [mutation, input] of Object.entries(inputs)) {
    for (const maxRequests of [-1, 1_000_001]) {
      const { userErrors } = await api.mutate(mutation, { graph, maxRequests, ...input });
      expect(userErrors, mutation).toMatchObject([{ code: "INVALID", field: ["input", "maxRequests"] }]);
    }
  }
  await api.upload(graph, "x", { kind: "terms", maxRequests: "1000001" }).expect(400);
  await api.upload(graph, PART_CODES, { maxRequests: "1" }).expect(400);
});

it("sends nothing of a graph that is turned off, which stays off when its archive is restored", async () => {
  const whileOn = await api.export(graph, "archive");
  await run("llm", "off", graph);
  expect(await useOf(graph)).toEqual({ model: "stand-in", isEnabled: false });
  expect(await run("llm", "check", graph)).toMatchObject({ code: 3, output: expect.stringContaining("turned") });
  const { job } = await api.commit("placeTerms", { graph, terms: [{ label: "pp55m" }] }, "job { id }");
  succeeded(await api.ended(job.id));
  expect(chat.questions).toEqual([]);

  async function isOnOnceRestored(archive, isEnabled) {
    const copy = await api.createGraph();
    await api.commit("setLanguageModelUse", { graph: copy, isEnabled });
    succeeded(await api.import(copy, archive, { kind: "archive" }));
    return (await useOf(copy)).isEnabled;
  }
  expect(await isOnOnceRestored(await api.export(graph, "archive"), true)).toBe(false);
  expect(await isOnOnceRestored(whileOn, false)).toBe(false);
  expect(await isOnOnceRestored(whileOn, true)).toBe(true);
  await run("llm", "on", graph);
  expect((await useOf(graph)).isEnabled).toBe(true);
});

describe("with no language model", () => {
  const plain = useServer();

  it("shows none, says what to set, and lets only an admin turn it off", async () => {
    const key = await plain.createGraph();
    expect(await plain.graph(key, "languageModel { model }")).toEqual({ languageModel: null });
    const admin = await plain.createKey("root", "ADMIN");
    const editor = await admin.createKey("curator", "EDITOR");
    expect((await editor.mutate("checkLanguageModel", {})).userErrors).toMatchObject([
      { code: "MODEL_UNAVAILABLE", message: expect.stringContaining("TAXOGRAFT_LLM_URL") },
    ]);
    const off = { graph: key, isEnabled: false };
    await expect(editor.mutate("setLanguageModelUse", off)).rejects.toMatchObject({ code: "FORBIDDEN" });
    await admin.commit("setLanguageModelUse", off);
  });
});
