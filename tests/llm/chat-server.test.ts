import { afterEach, describe, expect, it, vi } from "vitest";
import { ChatServer, NoReply } from "../../src/llm/chat-server.js";
import { readConfig } from "../../src/server/config.js";
import { answering, startChatServer } from "../support/chat-server.js";

const KEY = 'sk-very"secret-0123456789';
const CHAT = { instructions: "Reply.", question: "{}", schema: { type: "object" } };

let standIn;
afterEach(() => standIn?.close());

/** Returns a function that asks one question. */
async function connect(reply, settings = {}) {
  standIn = await startChatServer(reply);
  const server = new ChatServer(readConfig({ ...standIn.settings, ...settings }).llm);
  return (signal = new AbortController().signal) => server.complete(CHAT, signal);
}

async function failureOf(ask) {
  const error = await ask().catch((error) => error);
  expect(error).toBeInstanceOf(NoReply);
  return error.message;
}

describe("a fault", () => {
  const stall = (_, { response }) => void response.writeHead(200, { "content-type": "application/json" }).write("{");

  it.each([
    ["never answers", () => undefined],
    ["stalls in its reply", stall],
  ])("ends the wait for a server that %s, and is not paid for twice", async (_, reply) => {
    const ask = await connect(reply, { TAXOGRAFT_LLM_TIMEOUT_SECONDS: "0.3" });
    expect(await failureOf(ask)).toBe("the request timed out after 0.3 s");
    expect(standIn.questions.length).toBeLessThanOrEqual(1);
  });

  it("is tried again after the wait that a 429 asks for", async () => {
    const times = [];
    const busy = answering(429, {}, { "retry-after": "1" });
    const ask = await connect((...call) => (times.push(Date.now()) === 1 ? busy(...call) : "done"));
    expect((await ask()).content).toBe("done");
    expect(times[1] - times[0]).toBeGreaterThan(900);
  });

  const NOT_CHAT = "the address answers, but not as a chat server";
  it.each([
    [429, {}, "the server had too many requests (429)", 3],
    [500, { error: { message: "Out of\0memory." } }, "the server answered 500 (Out of memory)", 3],
    [404, { error: { message: "No such model" } }, "the server answered 404 (No such model)", 1],
    [404, "<!DOCTYPE html><title>Not found</title>", "the server answered 404 (a web page)", 1],
    [200, "<html>Sign in</html>", NOT_CHAT, 1],
    [200, null, NOT_CHAT, 1],
    [200, { choices: [] }, NOT_CHAT, 1],
    [200, { choices: [{ text: "of another API" }] }, NOT_CHAT, 1],
  ])("is explained: %i with %j", async (status, body, message, tries) => {
    expect(await failureOf(await connect(answering(status, body)))).toBe(message);
    expect(standIn.questions).toHaveLength(tries);
  });

  it("names a refused connection", async () => {
    const ask = await connect();
    standIn.close();
    expect(await failureOf(ask)).toMatch(/^the server could not be reached \(connect ECONNREFUSED/);
  });

  it("in the counts or the log-probabilities does not lose the reply", async () => {
    const choices = [{ message: { content: "done" }, logprobs: { content: [{ token: "done", logprob: null }] } }];
    const ask = await connect(answering(200, { choices, usage: { prompt_tokens: "many", completion_tokens: 2 } }));
    expect(await ask()).toEqual({ content: "done", tokens: [], inputTokens: 0, outputTokens: 2 });
  });

  it("is not what a cancelled request is taken for", async () => {
    const cancelling = new AbortController();
    const ask = await connect(() => cancelling.abort("cancelled"));
    await expect(ask(cancelling.signal)).rejects.toBe("cancelled");
  });
});

describe("a server that refuses a parameter", () => {
  it.each([
    [["logprobs"], 400, "response_format"],
    [["logprobs"], 403, "response_format"],
    [["response_format"], 422, "temperature"],
    [["temperature"], 400, "response_format"],
    [["max_tokens"], 400, "response_format"],
    [["logprobs", "response_format", "temperature"], 400, "messages"],
  ])("is asked without %j after a %i, from then on", async (refused, status, kept) => {
    const ask = await connect((question, call) =>
      refused.some((name) => name in call.body) ? answering(status, {})(question, call) : Object.keys(call.body),
    );
    expect(JSON.parse((await ask()).content)).toContain(kept);
    const tries = standIn.questions.length;
    await ask();
    expect(standIn.questions).toHaveLength(tries + 1);
  });

  it("is told from one that refuses a question", async () => {
    const ask = await connect(answering(400, { error: { message: "Too long" } }));
    expect(await failureOf(ask)).toBe("the server answered 400 (Too long)");
    standIn.reply = (_, { body }) => Object.keys(body);
    expect(JSON.parse((await ask()).content)).toContain("logprobs");
  });
});

describe("the key", () => {
  it.each([
    [401, { error: { message: `Wrong key ${KEY.slice(0, -4)}****` } }],
    [404, { error: { message: `Nothing for ${KEY}` } }],
    [404, { error: { header: KEY } }],
    [500, `${"x".repeat(180)} ${KEY}`],
  ])("is not in the error when a %i echoes it", async (status, body) => {
    const message = await failureOf(await connect(answering(status, body), { TAXOGRAFT_LLM_KEY: KEY }));
    expect(message).toContain(String(status));
    expect(message).not.toContain("secret");
  });

  it("is taken out of a reply", async () => {
    const ask = await connect((_, { request }) => [request.headers.authorization], { TAXOGRAFT_LLM_KEY: KEY });
    expect((await ask()).content).toBe('["Bearer …"]');
  });

  it("spoils no reply if it is only a placeholder", async () => {
    const ask = await connect(() => ({ relation: "none" }), { TAXOGRAFT_LLM_KEY: "none" });
    expect((await ask()).content).toBe('{"relation":"none"}');
  });

  it.each([KEY, undefined])("is the only secret that is sent, when it is %s", async (key) => {
    for (const name of ["API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"]) vi.stubEnv(`OPENAI_${name}`, "other-account");
    vi.stubEnv("OPENAI_CUSTOM_HEADERS", "X-Gateway-Key: other-account\nAuthorization: other-account");
    const reply = vi.fn(() => "done");
    const ask = await connect(reply, { TAXOGRAFT_LLM_KEY: key });
    await ask();
    const { headers } = reply.mock.calls[0][1].request;
    expect(headers.authorization).toBe(key && `Bearer ${key}`);
    expect(JSON.stringify(headers)).not.toContain("other-account");
  });
});

describe("the settings", () => {
  const GOOD = { TAXOGRAFT_LLM_URL: "http://localhost:8080/v1", TAXOGRAFT_LLM_MODEL: "small" };

  it.each([
    ["URL", "localhost:8080", "Give an address such as"],
    ["URL", "http://me:secret@localhost/v1", "Put the key in TAXOGRAFT_LLM_KEY"],
    ["URL", "http://localhost/v1?key=secret", "Leave out the ?"],
    ["URL", "", "go together"],
    ["MODEL", " ", "go together"],
    ["KEY", "secret\nkey", "It is not an API key"],
    ["CONCURRENCY", "0", "is wrong"],
    ["TIMEOUT_SECONDS", "soon", "is wrong"],
    ["MAX_REQUESTS", "-1", "is wrong"],
  ])("refuse %s=%j, and do not repeat it", (name, value, advice) => {
    const read = () => readConfig({ ...GOOD, [`TAXOGRAFT_LLM_${name}`]: value });
    expect(read).toThrow(`TAXOGRAFT_LLM_${name}`);
    expect(read).toThrow(advice);
    expect(read).not.toThrow("secret");
  });

  it.each(["/", "/chat/completions"])("take an address that ends in %s", (ending) => {
    const { llm } = readConfig({ ...GOOD, TAXOGRAFT_LLM_URL: GOOD.TAXOGRAFT_LLM_URL + ending });
    expect(llm.url).toBe(GOOD.TAXOGRAFT_LLM_URL);
  });

  it("choose no language model by the OPENAI_ variables", () => {
    expect(readConfig({ OPENAI_API_KEY: "secret", OPENAI_BASE_URL: GOOD.TAXOGRAFT_LLM_URL }).llm).toBeUndefined();
  });
});
