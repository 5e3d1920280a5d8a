// One job's or query's use of the language model: its stored answers, its budget and its faults.
import { createHash } from "node:crypto";
import pLimit, { type LimitFunction } from "p-limit";
import { quoted, Refusal } from "../common/refusal.js";
import { counted } from "../common/text.js";
import type { Database, Graph } from "../db/database.js";
import { type ChatServer, NoReply } from "./chat-server.js";
import { answerIn, chatOf, type Prompt } from "./prompt.js";

/** After this many requests in a row without a reply, the server is taken to be down, and is left alone. */
const OUTAGE = 10;

export type Usage = {
  model: string;
  /** How many questions it has announced. Stored answers may settle some. */
  expectedRequests: number;
  maxRequests: number;
  requests: number;
  storedAnswers: number;
  inputTokens: number;
  outputTokens: number;
};

export interface Terms {
  signal: AbortSignal;
  /** What earlier attempts at this job have spent counts against its budget. */
  jobId?: number;
  maxRequests?: number;
  /** Called as questions are announced and settled. `progress` is the share that is settled. */
  onProgress?: (usage: Usage, progress: number) => Promise<void>;
}

interface Services {
  db: Database;
  chatServer?: ChatServer;
}

/** Why the graph cannot use a language model, if it cannot. */
export function whyUnavailable({ chatServer }: Services, graph?: Graph): Refusal | undefined {
  if (!chatServer)
    return new Refusal("MODEL_UNAVAILABLE", "No language model is set. Set TAXOGRAFT_LLM_URL and TAXOGRAFT_LLM_MODEL.");
  if (graph && !graph.usesLanguageModel)
    return new Refusal("MODEL_UNAVAILABLE", `An admin has turned the language model off for ${quoted(graph.key)}.`);
  return undefined;
}

export function requireServer(services: Services, graph?: Graph): ChatServer {
  const refusal = whyUnavailable(services, graph);
  if (refusal) throw refusal;
  return (services as Required<Services>).chatServer;
}

export class Consultation {
  readonly #limit: LimitFunction;
  /** So that a question that comes twice is paid for once. */
  readonly #underWay = new Map<string, Promise<unknown>>();
  readonly #faults = new Map<string, { message: string; count: number }>();
  readonly #otherGraphIds: number[] = [];
  #settled = 0;
  #failuresInARow = 0;
  #hasReplied = false;
  #outage: NoReply | undefined;

  private constructor(
    private readonly db: Database,
    readonly server: ChatServer,
    private readonly graphId: number,
    private readonly terms: Terms,
    readonly usage: Usage,
  ) {
    // It queues only this many with the server, so that a query does not wait behind a whole job.
    this.#limit = pLimit(server.concurrency);
  }

  /** Refused if the graph cannot use a language model. */
  static async open(services: Services, graph: Graph, terms: Terms): Promise<Consultation> {
    const server = requireServer(services, graph);
    const { db } = services;
    const [spent] = await db.$queryRaw<Pick<Usage, "requests" | "inputTokens" | "outputTokens">[]>`
      SELECT count(*)::int AS requests, coalesce(sum(input_tokens), 0)::float8 AS "inputTokens",
        coalesce(sum(output_tokens), 0)::float8 AS "outputTokens"
      FROM llm_answers WHERE job_id = ${terms.jobId ?? null}::int`;
    const maxRequests = terms.maxRequests ?? server.maxRequests;
    const usage = { model: server.model, expectedRequests: 0, maxRequests, storedAnswers: 0, ...spent };
    return new Consultation(db, server, graph.id, terms, usage);
  }

  /** From now on the questions tell of another graph too, whose switch then counts as well. */
  alsoConcern({ id }: Graph): void {
    this.#otherGraphIds.push(id);
  }

  /** Says how many more questions are to come, before they are asked. A negative count takes some back. */
  async expect(count: number): Promise<void> {
    this.usage.expectedRequests += count;
    await this.#report();
  }

  /** Undefined if no usable answer could be had. That is counted in `warnings`, and is never an error. */
  async ask<Reply, Answer>(prompt: Prompt<Reply, Answer>): Promise<Answer | undefined> {
    const question = JSON.stringify([this.server.id, prompt.instructions, prompt.question]);
    const hash = createHash("sha256").update(question).digest("base64url");
    const asking = this.#underWay.get(hash) ?? this.#limit(() => this.#answer(hash, prompt));
    this.#underWay.set(hash, asking);
    const answer = (await asking) as Answer | undefined;
    this.#underWay.delete(hash);
    this.#settled++;
    await this.#report();
    return answer;
  }

  get warnings(): string[] {
    return [...this.#faults.values()].map(
      ({ message, count }) => `The language model gave no answer to ${counted(count, "question")}: ${message}.`,
    );
  }

  async #answer<Reply, Answer>(hash: string, prompt: Prompt<Reply, Answer>): Promise<Answer | undefined> {
    const { db, graphId, usage, terms } = this;
    terms.signal.throwIfAborted();
    // The graph's switch is read for each question, so that turning it off also stops a job that is under way.
    const known = await db.$queryRaw<{ isOn: boolean; isStored: boolean; answer: Answer | null }[]>`
      SELECT hash IS NOT NULL AS "isStored", answer, uses_language_model AND NOT EXISTS (
        SELECT FROM graphs WHERE id = ANY(${this.#otherGraphIds}::int[]) AND NOT uses_language_model
      ) AS "isOn"
      FROM graphs LEFT JOIN llm_answers ON (graph_id, hash) = (id, ${hash}) WHERE id = ${graphId}`;
    const stored = known.at(0);
    if (!stored?.isOn) return this.#fault("it was turned off for the graph");
    if (stored.isStored) {
      usage.storedAnswers++;
      return this.#usable(stored.answer);
    }
    if (this.#outage) return this.#fault(this.#outage.kind);
    if (usage.requests >= usage.maxRequests)
      return this.#fault(`the budget of ${counted(usage.maxRequests, "request")} was spent`);
    usage.requests++;
    try {
      return this.#usable(await this.#request(hash, prompt));
    } catch (error) {
      if (!(error instanceof NoReply)) throw error;
      // Where other questions get replies, a refusal is about this one, and must not cost the others theirs.
      const isOwnFault = error.isRefusal && this.#hasReplied;
      if (!isOwnFault && ++this.#failuresInARow >= OUTAGE) this.#outage ??= error;
      return this.#fault(error.kind, error.message);
    }
  }

  /** A reply of no use is stored too, since the same question would get it again. */
  async #request<Reply, Answer>(hash: string, prompt: Prompt<Reply, Answer>): Promise<Answer | null> {
    const completion = await this.server.complete(chatOf(prompt), this.terms.signal);
    const { inputTokens, outputTokens } = completion;
    this.#failuresInARow = 0;
    this.#hasReplied = true;
    this.usage.inputTokens += inputTokens;
    this.usage.outputTokens += outputTokens;
    const answer = answerIn(completion, prompt) ?? null;
    await this.db.$executeRaw`
      INSERT INTO llm_answers (graph_id, hash, answer, job_id, input_tokens, output_tokens)
      SELECT id, ${hash}, ${JSON.stringify(answer)}::jsonb, ${this.terms.jobId ?? null}::int, ${inputTokens}::int, ${outputTokens}::int
      FROM graphs WHERE id = ${this.graphId} ON CONFLICT DO NOTHING`;
    return answer;
  }

  #usable<Answer>(answer: Answer | null): Answer | undefined {
    return answer ?? this.#fault("the reply was not the JSON that was asked for, or chose what was not offered");
  }

  /** The first message of a kind stands for the others. */
  #fault(kind: string, message = kind): undefined {
    const fault = this.#faults.get(kind) ?? { message, count: 0 };
    this.#faults.set(kind, { ...fault, count: fault.count + 1 });
    return undefined;
  }

  async #report(): Promise<void> {
    await this.terms.onProgress?.(this.usage, this.#settled / Math.max(1, this.#settled, this.usage.expectedRequests));
  }
}
