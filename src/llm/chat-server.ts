// An OpenAI-compatible server, local or hosted. They differ in what they accept, so this finds out.
import { createHash } from "node:crypto";
import type { OpenAI } from "openai";
import pLimit, { type LimitFunction } from "p-limit";
import { z } from "zod";
import { messageOf } from "../common/refusal.js";
import { tidied } from "./prompt.js";

export interface LlmSettings {
  url: string;
  model: string;
  key?: string;
  /** How many requests this process has under way at once. */
  concurrency: number;
  /** For one question, with its retries. */
  timeoutSeconds: number;
  /** A job's budget, unless it states its own. */
  maxRequests: number;
}

export interface Chat {
  instructions: string;
  question: string;
  /** A JSON Schema of the reply. */
  schema: Record<string, unknown>;
}

export interface Completion {
  content: string;
  /** Empty unless the server gives log-probabilities. */
  tokens: { token: string; logprob: number }[];
  inputTokens: number;
  outputTokens: number;
}

/** No reply came. Its texts are safe to show: they never hold the key. */
export class NoReply extends Error {
  constructor(
    /** The same for every failure of one kind, unlike the message, which can quote the server. */
    readonly kind: string,
    detail = "",
    /** The server is up, and would not take this request. */
    readonly isRefusal = false,
  ) {
    super(detail ? `${kind} (${detail})` : kind);
  }
}

/** Leaves a model that reasons first room to do so, and stops one that rambles. */
const MAX_OUTPUT_TOKENS = 2000;
const RETRIES = 2;
const MAX_MESSAGE_LENGTH = 200;
/** The statuses with which servers refuse a parameter. */
const REFUSALS = [400, 403, 422, 501];
/** A shorter key is a placeholder such as "none", which an honest reply can hold too. */
const SHORTEST_SECRET = 8;

const tokenCount = z.int32().nonnegative().catch(0);
const Choice = z.object({
  message: z.object({ content: z.string().catch("") }),
  logprobs: z.object({ content: z.array(z.object({ token: z.string(), logprob: z.number() })) }).catch({ content: [] }),
});
const ChatReply = z.object({
  choices: z.array(Choice).nonempty(),
  usage: z
    .object({ prompt_tokens: tokenCount, completion_tokens: tokenCount })
    .catch({ prompt_tokens: 0, completion_tokens: 0 }),
});

type Extras = Partial<OpenAI.ChatCompletionCreateParamsNonStreaming>;

/** What to add to a request, from the most helpful to what any server takes. Reasoning models refuse a temperature. */
function dialectsFor({ schema }: Chat): Extras[] {
  const sampling = { temperature: 0, max_tokens: MAX_OUTPUT_TOKENS };
  const format: Extras = {
    response_format: { type: "json_schema", json_schema: { name: "reply", strict: true, schema } },
  };
  return [{ ...sampling, ...format, logprobs: true }, { ...sampling, ...format }, format, sampling, {}];
}

export class ChatServer {
  readonly model: string;
  /** Tells this model's answers from another's. */
  readonly id: string;
  readonly concurrency: number;
  readonly maxRequests: number;
  readonly #settings: LlmSettings;
  readonly #limit: LimitFunction;
  #client: Promise<OpenAI> | undefined;
  /** The first of `dialectsFor` that is known to work. */
  #dialect = 0;

  constructor(settings: LlmSettings) {
    this.#settings = settings;
    this.#limit = pLimit(settings.concurrency);
    this.model = settings.model;
    this.id = createHash("sha256").update(`${settings.url} ${settings.model}`).digest("base64url").slice(0, 16);
    this.concurrency = settings.concurrency;
    this.maxRequests = settings.maxRequests;
  }

  complete(chat: Chat, signal: AbortSignal): Promise<Completion> {
    return this.#limit(async () => {
      const client = await (this.#client ??= this.#connect());
      // Not the client's own timeout, after which it would send the request again, to be waited and paid for again.
      const deadline = AbortSignal.timeout(Math.ceil(this.#settings.timeoutSeconds * 1000));
      const dialects = dialectsFor(chat);
      for (let dialect = this.#dialect; ; dialect++) {
        try {
          const completion = await this.#send(client, chat, dialects[dialect], AbortSignal.any([signal, deadline]));
          // Only now, since a request can also be refused for its own sake, as for its length.
          this.#dialect = Math.max(this.#dialect, dialect);
          return completion;
        } catch (error) {
          signal.throwIfAborted();
          if (deadline.aborted) throw new NoReply(`the request timed out after ${this.#settings.timeoutSeconds} s`);
          const failure = this.#explain(error);
          if (dialect === dialects.length - 1 || !failure.isRefusal) throw failure;
        }
      }
    });
  }

  async #send(client: OpenAI, chat: Chat, extras: Extras, signal: AbortSignal): Promise<Completion> {
    const messages: OpenAI.ChatCompletionMessageParam[] = [
      { role: "system", content: chat.instructions },
      { role: "user", content: chat.question },
    ];
    const reply = await client.chat.completions.create({ model: this.model, messages, ...extras }, { signal });
    const { choices, usage } = ChatReply.parse(reply);
    return {
      content: this.#withoutKey(choices[0].message.content),
      tokens: choices[0].logprobs.content,
      inputTokens: usage.prompt_tokens,
      outputTokens: usage.completion_tokens,
    };
  }

  async #connect(): Promise<OpenAI> {
    const { OpenAI } = await import("openai");
    const { url, key } = this.#settings;
    // In place of the client's own, which would take this machine's OPENAI_ variables to any server.
    const headers = {
      accept: "application/json",
      "content-type": "application/json",
      ...(key && { authorization: `Bearer ${key}` }),
    };
    return new OpenAI({
      baseURL: url,
      apiKey: "unused",
      fetch: (address, request) => fetch(address, { ...request, headers }),
      maxRetries: RETRIES,
      logLevel: "off",
    });
  }

  #explain(error: unknown): NoReply {
    if (error instanceof z.ZodError || error instanceof SyntaxError)
      return new NoReply("the address answers, but not as a chat server");
    const { status } = error as { status?: number };
    if (status === undefined) return new NoReply("the server could not be reached", this.#quote(rootCauseOf(error)));
    const isRefusal = REFUSALS.includes(status);
    // A server that refuses a key may quote some of it.
    if (status === 401 || status === 403) return new NoReply(`the server refused the key (${status})`, "", isRefusal);
    if (status === 429) return new NoReply("the server had too many requests (429)");
    return new NoReply(`the server answered ${status}`, this.#quote(error).replace(`${status} `, ""), isRefusal);
  }

  #quote(error: unknown): string {
    const message = this.#withoutKey(messageOf(error));
    return /<(!doctype|html)/i.test(message) ? "a web page" : tidied(message, MAX_MESSAGE_LENGTH).replace(/\.$/, "");
  }

  #withoutKey(text: string): string {
    const { key = "" } = this.#settings;
    if (key.length < SHORTEST_SECRET) return text;
    return text.replaceAll(JSON.stringify(key).slice(1, -1), "…").replaceAll(key, "…");
  }
}

function rootCauseOf(error: unknown): unknown {
  // A name with several addresses fails with an error for each.
  const cause: unknown = error instanceof AggregateError ? error.errors[0] : (error as Error).cause;
  return cause instanceof Error ? rootCauseOf(cause) : error;
}
