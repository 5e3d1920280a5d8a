// The model is far too small to be of use. This shows that a real server takes our requests, and that we read its replies.
import { afterAll, expect, it, vi } from "vitest";
import { z } from "zod";
import { sum } from "../../src/common/collections.js";
import { answerIn, chatOf } from "../../src/llm/prompt.js";
import { succeeded } from "../support/client.js";
import { GROCERIES } from "../support/groceries.js";
import { useServer } from "../support/server.js";
import { startLlamaServer } from "./llama-server.js";

const BUDGET = 3;

const llama = await startLlamaServer("a-key-for-this-test");
afterAll(() => llama.stop());
const api = useServer({ ...llama.settings, TAXOGRAFT_LLM_CONCURRENCY: "1" });

it("gives a schema's reply, with the model's probability for it", async () => {
  const prompt = {
    instructions: "Answer in JSON.",
    question: { question: "What is the capital of France?" },
    reply: z.object({ capital: z.enum(["Madrid", "Paris", "Rome"]) }),
    read: ({ capital }, probabilityOf) => ({ capital, probability: probabilityOf("capital") }),
  };
  const completion = await api.services.chatServer.complete(chatOf(prompt), new AbortController().signal);
  const { capital, probability } = answerIn(completion, prompt);
  expect(capital).toBe("Paris");
  expect(probability).toBeGreaterThan(0.1);
  expect(probability).toBeLessThan(1);
});

it("answers a job's questions, within its budget", async () => {
  const complete = vi.spyOn(api.services.chatServer, "complete");
  const graph = await api.createGraph(GROCERIES);
  const input = { graph, terms: [{ label: "quince" }, { label: "stilton" }], maxRequests: BUDGET };
  const { job } = await api.commit("placeTerms", input, "job { id }");
  const { suggestionCount, warnings } = succeeded(await api.ended(job.id));
  expect(suggestionCount).toBeGreaterThanOrEqual(2);

  const completions = complete.mock.settledResults.map(({ value }) => value);
  expect(completions).toHaveLength(BUDGET);
  for (const { content, tokens } of completions) {
    expect(Object.keys(JSON.parse(content))).toEqual(["reason", "relation", "option", "sureness"]);
    expect(tokens.map(({ token }) => token).join("")).toContain('"relation"');
  }
  expect(warnings.filter((warning) => warning.includes("gave no answer"))).toEqual([
    expect.stringContaining(`the budget of ${BUDGET} requests was spent`),
  ]);

  const usage = "... on SuggestionJob { languageModel { requests inputTokens outputTokens } }";
  const { languageModel } = await api.job(job.id, usage);
  expect(languageModel.requests).toBe(BUDGET);
  for (const kind of ["inputTokens", "outputTokens"]) {
    expect(languageModel[kind]).toBeGreaterThan(BUDGET);
    expect(languageModel[kind]).toBe(sum(completions.map((completion) => completion[kind])));
  }
});
