// An OpenAI-compatible server, local or hosted. They differ in what they accept, so this finds out.
import { createHash } from "node:crypto";
import type { OpenAI } from "openai";
import pLimit, { type LimitFunction } from "p-limit";
import { messageOf } from "../common/refusal.js";

export interface LlmSettings {
  url: string;
  model: string;
  key?: string;
  /** How many requests this process has under way at once. */
  concurrency: number;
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

/** No reply came. The message is safe to show: it never holds the key. */
export class NoReply extends Error {}

/** Leaves a model that reasons first room to do so, and stops one that rambles. */
const MAX_OUTPUT_TOKENS = 2000;
const RETRIES = 2;
const MAX_MESSAGE_LENGTH = 200;
/** The statuses with which servers refuse a parameter. */
const REFUSALS = [400, 422, 501];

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
      const dialects = dialectsFor(chat);
      for (let dialect = this.#dialect; ; dialect++) {
        try {
          const completion = await this.#send(chat, dialects[dialect], signal);
          // Only now, since a request can also be refused for its own sake, as for its length.
          this.#dialect = Math.max(this.#dialect, dialect);
          return completion;
        } catch (error) {
          signal.throwIfAborted();
          if (dialect === dialects.length - 1 || !REFUSALS.includes(statusOf(error) ?? 0))
            throw new NoReply(this.#explain(error));
        }
      }
    });
  }

  async #send({ instructions, question }: Chat, extras: Extras, signal: AbortSignal): Promise<Completion> {
    const client = await (this.#client ??= this.#connect());
    const messages: OpenAI.ChatCompletionMessageParam[] = [
      { role: "system", content: instructions },
      { role: "user", content: question },
    ];
    // The client's own timeout ends once the headers have come.
    const deadline = AbortSignal.timeout((RETRIES + 2) * client.timeout);
    const reply: Partial<OpenAI.ChatCompletion> = await client.chat.completions.create(
      { model: this.model, messages, ...extras },
      { signal: AbortSignal.any([signal, deadline]) },
    );
    const choice = reply.choices?.at(0);
    if (!choice) throw new Error("the address answers, but not as a chat server");
    return {
      content: choice.message.content ?? "",
      tokens: choice.logprobs?.content ?? [],
      inputTokens: reply.usage?.prompt_tokens ?? 0,
      outputTokens: reply.usage?.completion_tokens ?? 0,
    };
  }

  /** Everything is stated, or the client would send the OPENAI_ variables of this machine to any server. */
  async #connect(): Promise<OpenAI> {
    const { OpenAI } = await import("openai");
    const { url, key, timeoutSeconds } = this.#settings;
    return new OpenAI({
      baseURL: url,
      apiKey: key ?? "none",
      defaultHeaders: key ? {} : { Authorization: null },
      organization: null,
      project: null,
      timeout: Math.ceil(timeoutSeconds * 1000),
      maxRetries: RETRIES,
      logLevel: "off",
    });
  }

  #explain(error: unknown): string {
    const status = statusOf(error);
    // A server that refuses a key may quote some of it.
    if (status === 401 || status === 403) return `the server refused the key (${status})`;
    if (status === 429) return "the server had too many requests (429)";
    const { key } = this.#settings;
    const message = key ? messageOf(error).replaceAll(key, "…") : messageOf(error);
    return message.slice(0, MAX_MESSAGE_LENGTH).replace(/\.$/, "");
  }
}

function statusOf(error: unknown): number | undefined {
  return (error as { status?: number }).status;
}
