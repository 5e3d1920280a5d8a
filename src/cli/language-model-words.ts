// How commands show what the language model said, and what it cost.
import { counted } from "../common/text.js";
import type { OpinionFragment, UsageFragment } from "./generated/graphql.js";
import { wrapped } from "./output.js";

export function expectationText({ model, expectedRequests, maxRequests }: UsageFragment): string {
  return `Expecting up to ${counted(expectedRequests, "request")} to ${model} in all, with a budget of ${maxRequests}.`;
}

export function usageText({ model, requests, storedAnswers, inputTokens, outputTokens }: UsageFragment): string {
  const stored = storedAnswers > 0 ? ` Stored answers settled ${counted(storedAnswers, "question")}.` : "";
  return `Sent ${counted(requests, "request")} to ${model}: ${inputTokens} tokens in, ${outputTokens} out.${stored}`;
}

/** A table's cell for an answer, with the language model's reason below it. */
export function withOpinion(answer: string, opinion: OpinionFragment | null): string {
  if (!opinion) return answer;
  return `${answer}\n${wrapped(`Language model: ${opinion.reason ?? "no reason given"}`)}`;
}
