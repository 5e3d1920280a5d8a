// The judge's questions, put to a stand-in, with no local model.
import { afterAll, beforeEach, describe, expect, it, vi } from "vitest";
import { range } from "../../src/common/collections.js";
import { Consultation } from "../../src/llm/consultation.js";
import { glossesOf } from "../../src/suggestions/judging/gloss.js";
import { judge } from "../../src/suggestions/judging/judge.js";
import { answering, choosing, startChatServer } from "../support/chat-server.js";
import { groceryQueue } from "../support/queued.js";
import { useServer } from "../support/server.js";

const CONCURRENCY = 2;
const standIn = await startChatServer();
afterAll(() => standIn.close());
const api = useServer({ ...standIn.settings, TAXOGRAFT_LLM_CONCURRENCY: String(CONCURRENCY) });

const FRUIT = { reason: "It is sweet.", relation: "under", option: "2", sureness: "high" };
const subjects = (count) => range(count).map((number) => `term ${number}`);
const underFruit = (question) => choosing(question, "under", "fruit");

let graph, rowIds;
beforeEach(async () => {
  if (!graph) {
    const shop = await groceryQueue(api);
    graph = await api.services.db.graph.findFirstOrThrow({ where: { key: shop.graph } });
    rowIds = shop.rowIds;
  }
  await api.services.db.llmAnswer.deleteMany();
  await api.commit("setLanguageModelUse", { graph: graph.key, isEnabled: true });
  Object.assign(standIn, { reply: underFruit, questions: [] });
});

/** Each subject is offered cheese as "1" and fruit as "2". */
async function consult(labels, terms = {}) {
  const llm = await Consultation.open(api.services, graph, { signal: new AbortController().signal, ...terms });
  const cases = labels.map((subject) => ({ subject, conceptIds: [rowIds.fruit, rowIds.cheese] }));
  const choices = await judge({ db: api.services.db, llm }, graph, "PLACE", cases);
  return { choices, answered: choices.filter(Boolean).length, warnings: llm.warnings, usage: llm.usage };
}

describe("a reply", () => {
  const json = JSON.stringify(FRUIT);

  it.each([
    ["in a code fence", `\`\`\`json\n${json}\n\`\`\``],
    ["after thoughts", `<think>Not {"option": "1"}.</think>\n${json}`],
    ["with a number for its option", { ...FRUIT, option: 2 }],
    ["with no reason", { ...FRUIT, reason: undefined }],
  ])("is read %s", async (_, reply) => {
    standIn.reply = () => reply;
    expect(await consult(["quince"])).toMatchObject({ choices: [{ conceptId: rowIds.fruit }], warnings: [] });
  });

  it.each([
    ["prose around the JSON", `Certainly! ${json} Anything else?`],
    ["JSON that is cut short", json.slice(0, -5)],
    ["nothing", ""],
    ["an option that was not offered", { ...FRUIT, option: "3" }],
    ["a parent with no option", { ...FRUIT, option: null }],
    ["an unknown relation", { ...FRUIT, relation: "beside" }],
  ])("of %s is counted, and spoils no other", async (_, reply) => {
    standIn.reply = (question) => (question.subject === "quince" ? reply : underFruit(question));
    expect(await consult(["quince", "fig"])).toMatchObject({
      choices: [undefined, { conceptId: rowIds.fruit }],
      warnings: [expect.stringContaining("no answer to 1 question: the reply was not the JSON")],
    });
  });

  it("can choose nothing", async () => {
    standIn.reply = () => ({ ...FRUIT, relation: "none", option: null });
    expect((await consult(["violin"])).choices).toMatchObject([{ relation: "none", conceptId: null }]);
  });

  it("is stored whatever characters its reason has", async () => {
    standIn.reply = () => ({ ...FRUIT, reason: "It\0is\nsweet \ud800" });
    for (const storedAnswers of [0, 1])
      expect(await consult(["quince"])).toMatchObject({
        choices: [{ reason: "It is sweet \ufffd" }],
        usage: { storedAnswers },
      });
  });

  it.each([
    [0.9, "high"],
    [0.5, "medium"],
    [0.1, "low"],
  ])("is no surer than its option's probability of %d", async (probability, sureness) => {
    const content = json.split(/(2)/).map((token) => ({ token, logprob: token === "2" ? Math.log(probability) : 0 }));
    standIn.reply = answering(200, { choices: [{ message: { content: json }, logprobs: { content } }] });
    expect((await consult(["quince"])).choices).toMatchObject([{ sureness }]);
  });

  it("has a schema that OpenAI's strict mode takes", async () => {
    standIn.reply = vi.fn(() => FRUIT);
    await consult(["quince"]);
    const llm = await Consultation.open(api.services, graph, { signal: new AbortController().signal });
    await glossesOf({ db: api.services.db, llm }, graph, [{ subject: "quince" }]);
    const schemas = standIn.reply.mock.calls.map(([, { body }]) => body.response_format.json_schema.schema);
    expect(schemas).toHaveLength(2);
    for (const schema of schemas) {
      expect(schema).toMatchObject({ required: Object.keys(schema.properties), additionalProperties: false });
      expect(JSON.stringify(schema)).not.toMatch(/"(default|\$schema|allOf)"/);
    }
    expect(schemas[0].properties.option).toEqual({ anyOf: [{ type: "string", enum: ["1", "2"] }, { type: "null" }] });
  });
});

describe("a server that fails", () => {
  it("is soon left alone, with one warning, and nothing is stored", async () => {
    standIn.reply = (...call) => answering(500, { error: { message: `Fault ${standIn.questions.length}` } })(...call);
    const { warnings, usage } = await consult(subjects(200));
    expect(warnings).toEqual([expect.stringMatching(/no answer to 200 questions: the server answered 500 \(Fault/)]);
    expect(usage.requests).toBeLessThanOrEqual(10 + CONCURRENCY);
    standIn.reply = underFruit;
    expect((await consult(subjects(3))).answered).toBe(3);
  });

  it("now and then is still asked", async () => {
    standIn.reply = (question, call) => (/[05]$/.test(question.subject) ? answering(429, {})(question, call) : FRUIT);
    expect(await consult(subjects(60))).toMatchObject({
      answered: 48,
      warnings: [expect.stringContaining("12 questions: the server had too many requests")],
    });
  });

  it("for the subjects that it will not read is still asked about the others", async () => {
    standIn.reply = (question, call) => (/^term/.test(question.subject) ? answering(400, {})(question, call) : FRUIT);
    expect((await consult(["fig", ...subjects(15), "quince"])).answered).toBe(2);
  });
});

describe("the cost", () => {
  it("of a question is paid once", async () => {
    const first = await consult(["quince", "fig", "quince"]);
    expect(first).toMatchObject({ answered: 3, usage: { requests: 2, inputTokens: 200, outputTokens: 20 } });
    const again = await consult(["quince", "fig", "quince"], { maxRequests: 1 });
    expect(again).toMatchObject({ choices: first.choices, usage: { requests: 0, inputTokens: 0 } });
    expect(standIn.questions).toHaveLength(2);
  });

  it("stays within a job's budget, over all of its attempts", async () => {
    const terms = { jobId: 1000, maxRequests: 5 };
    await consult(subjects(3), terms);
    expect(await consult(subjects(9), terms)).toMatchObject({
      answered: 5,
      usage: { requests: 5, storedAnswers: 3, inputTokens: 500 },
      warnings: [expect.stringContaining("4 questions: the budget of 5 requests was spent")],
    });
    expect(standIn.questions).toHaveLength(5);
  });
});

it("lets a query go before the rest of a job", async () => {
  const held = [];
  standIn.reply = () => new Promise((resolve) => held.push(() => resolve(FRUIT)));
  const complete = vi.spyOn(api.services.chatServer, "complete");
  const job = consult(subjects(30));
  await expect.poll(() => held).toHaveLength(CONCURRENCY);
  const query = consult(["quince"]);
  await expect.poll(() => complete.mock.calls).toHaveLength(CONCURRENCY + 1);
  expect(held).toHaveLength(CONCURRENCY);

  standIn.reply = underFruit;
  held[0]();
  await query;
  expect(standIn.questions[CONCURRENCY].subject).toBe("quince");
  held[1]();
  expect((await job).answered).toBe(30);
});
