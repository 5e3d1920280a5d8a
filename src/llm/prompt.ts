// A kind of question to the language model, and how its reply is read.
import { z } from "zod";
import type { Chat, Completion } from "./chat-server.js";

export interface Prompt<Reply, Answer = Reply> {
  /** Ours alone. Users' text goes in `question`, as JSON, and one question is about one subject. */
  instructions: string;
  question: object;
  /** A server that can hold its model to a schema is given this one. It must have no transforms. */
  reply: z.ZodType<Reply>;
  /**
   * The answer to keep, as plain data, or undefined if the reply is of no use. `probabilityOf` is the model's own for
   * the value of one of the reply's fields, where the server gives that.
   */
  read: (reply: Reply, probabilityOf: (field: string) => number | undefined) => Answer | undefined;
}

/** For a field that a reply may lack. Servers that hold to a schema want every field required, and no defaults. */
export function orElse<T>(schema: z.ZodType<T>, fallback: T): z.ZodType<T> {
  return schema.catch(fallback);
}

/** A model's text, fit to store and show: one line, of limited length, with no character that Postgres refuses. */
export function tidied(text: string, maxLength: number): string {
  return text
    .replaceAll(/[\p{Cc}\s]+/gu, " ")
    .trim()
    .slice(0, maxLength)
    .toWellFormed();
}

export function chatOf<Reply, Answer>({ instructions, question, reply }: Prompt<Reply, Answer>): Chat {
  const { $schema: _, ...schema } = z.toJSONSchema(reply, { override: ({ jsonSchema }) => delete jsonSchema.default });
  return { instructions, question: JSON.stringify(question), schema };
}

/** Thoughts before it and a code fence around it are a model's habits. Other prose may be quoting JSON that is not its answer. */
const BARE_JSON = /^(?:.*<\/think>)?\s*(?:```(?:json)?\s*)?(\{.*\})\s*(?:```\s*)?$/is;

export function answerIn<Reply, Answer>(completion: Completion, prompt: Prompt<Reply, Answer>): Answer | undefined {
  let json: unknown;
  try {
    json = JSON.parse(BARE_JSON.exec(completion.content)?.[1] ?? "");
  } catch {
    return undefined;
  }
  const reply = prompt.reply.safeParse(json);
  return reply.success ? prompt.read(reply.data, (field) => probabilityOf(field, completion)) : undefined;
}

function probabilityOf(field: string, { tokens }: Completion): number | undefined {
  const text = tokens.map(({ token }) => token).join("");
  const match = [...text.matchAll(new RegExp(`"${field}"\\s*:\\s*"?([^",}]+)`, "dg"))].at(-1);
  if (!match?.indices) return undefined;
  const [start, end] = match.indices[1];
  let position = 0;
  let logProbability = 0;
  for (const { token, logprob } of tokens) {
    if (position < end && position + token.length > start) logProbability += logprob;
    position += token.length;
  }
  return Math.exp(logProbability);
}
