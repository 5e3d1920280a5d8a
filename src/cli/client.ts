// The command line is a client of the public API, like any other.
import { createWriteStream, openAsBlob } from "node:fs";
import { rename, rm, stat } from "node:fs/promises";
import { basename } from "node:path";
import { pipeline } from "node:stream/promises";
import { setTimeout as sleep } from "node:timers/promises";
import type { DocumentTypeDecoration } from "@graphql-typed-document-node/core";
import { messageOf, quoted, Refusal, type RefusalCode } from "../common/refusal.js";
import { CancelJobDocument, IsMarkingDocument, JobStateDocument, type UserErrorFragment } from "./generated/graphql.js";
import { expectationText } from "./language-model-words.js";
import { ALMOST_DONE, showNote, showProgress } from "./progress.js";

const POLL_MS = 200;

export interface Address {
  url: string;
  key?: string;
  /** For a server that the command started itself. */
  startWorker?: () => Promise<void>;
}

/** A command's flags, which a file route takes under the same names. */
type RouteOptions = Record<string, string | number | boolean | undefined>;

interface Answer {
  data?: Record<string, unknown>;
  errors?: { message: string; extensions?: { code?: RefusalCode } }[];
}

/** A document of the folder `operations`, with the types that the build has generated for it. */
type Operation<Data, Variables> = DocumentTypeDecoration<Data, Variables> & { toString(): string };

/** Each operation has one root field. */
type Root<Data> = Data[keyof Data];

export type Mutation<Payload, Input> = Operation<Record<string, Payload>, { input: Input }>;

export interface Refusable {
  userErrors: UserErrorFragment[];
}

/** For a field that is null only when a mutation was refused or a job has not succeeded, once that is ruled out. */
export function present<T>(value: T | null | undefined): T {
  if (value === null || value === undefined) throw new Error("The server's answer lacks a value that it must have.");
  return value;
}

function routeOf(graph: string, route: string, options: RouteOptions): string {
  const search = new URLSearchParams();
  for (const [name, value] of Object.entries(options)) if (value !== undefined) search.set(name, String(value));
  return `/graphs/${encodeURIComponent(graph)}/${route}?${search.toString()}`;
}

function refusalOf({ errors }: Answer): Refusal {
  const error = errors?.at(0);
  const message = error?.message ?? "The server gave no reason.";
  const code = error?.extensions?.code ?? "INVALID";
  return new Refusal(
    code,
    code === "UNAUTHENTICATED" ? `${message} Commands take theirs from TAXOGRAFT_KEY.` : message,
  );
}

export class Client {
  constructor(
    private readonly address: Address,
    /** Aborts on Ctrl-C, which cancels the job being followed. */
    readonly interrupted: AbortSignal,
  ) {}

  /** The value of the one root field. With `signal` null, Ctrl-C does not cut the request short. */
  async query<Data, Variables>(
    operation: Operation<Data, Variables>,
    variables: NoInfer<Variables>,
    signal: AbortSignal | null = this.interrupted,
  ): Promise<Root<Data>> {
    const body = JSON.stringify({ query: operation.toString(), variables });
    const response = await this.#fetch("/graphql", { method: "POST", body, signal }, "application/json");
    const answer = (await response.json()) as Answer;
    if (answer.errors) throw refusalOf(answer);
    return Object.values(answer.data ?? {})[0] as Root<Data>;
  }

  /** For a query whose root field is `graph(key: $graph)`. */
  async readGraph<Graph, Variables extends { graph: string }>(
    operation: Operation<{ graph: Graph | null }, Variables>,
    variables: NoInfer<Variables>,
  ): Promise<Graph> {
    const graph = await this.query(operation, variables);
    if (!graph) throw new Refusal("NOT_FOUND", `There is no graph with the key ${quoted(variables.graph)}.`);
    return graph;
  }

  async mutate<Payload extends Refusable, Input>(
    mutation: Mutation<Payload, Input>,
    input: NoInfer<Input>,
  ): Promise<Payload> {
    const payload = await this.mutateInPart(mutation, input);
    const error = payload.userErrors.at(0);
    if (error) throw new Refusal(error.code, error.message);
    return payload;
  }

  /** For a mutation that commits what it can, and gives a user error for each of the rest. */
  mutateInPart<Payload extends Refusable, Input>(
    mutation: Mutation<Payload, Input>,
    input: NoInfer<Input>,
  ): Promise<Payload> {
    return this.query(mutation, { input }, null);
  }

  /** Shows a job's progress until it has succeeded, and then reads its result. `type` is the job's GraphQL type. */
  async follow<Job extends { __typename: string }, Type extends Job["__typename"], Variables extends { id: string }>(
    title: string,
    type: Type,
    result: Operation<{ job: Job | null }, Variables>,
    variables: NoInfer<Variables>,
  ): Promise<Extract<Job, { __typename: Type }>> {
    await this.#awaitSuccess(title, variables.id);
    const job = await this.query(result, variables, null);
    if (job?.__typename !== type) throw new Refusal("NOT_FOUND", "The job is gone.");
    return job as Extract<Job, { __typename: Type }>;
  }

  /** Returns the import's job id. */
  async upload(graph: string, path: string, options: RouteOptions): Promise<string> {
    const response = await this.#sendFile(graph, "imports", path, options);
    return ((await response.json()) as { jobId: string }).jobId;
  }

  /** Saves the sheet that comes back, and returns the warnings about how the file was read. */
  async classifySheet(
    graph: string,
    path: string,
    options: RouteOptions,
    output: string | undefined,
  ): Promise<string[]> {
    const response = await this.#sendFile(graph, "classifications", path, options);
    await save(response, output);
    return JSON.parse(decodeURIComponent(response.headers.get("taxograft-warnings") ?? "[]")) as string[];
  }

  async download(graph: string, options: RouteOptions, path: string | undefined): Promise<void> {
    await save(await this.#fetch(routeOf(graph, "export", options), {}), path);
  }

  /** Waits until a graph's mentions are up with its edits. */
  async awaitMarking(graph: string): Promise<void> {
    while ((await this.readGraph(IsMarkingDocument, { graph })).isMarking) {
      await this.address.startWorker?.();
      await sleep(POLL_MS, undefined, { signal: this.interrupted });
    }
  }

  async #awaitSuccess(title: string, id: string): Promise<void> {
    await this.address.startWorker?.();
    let announced = 0;
    while (!this.interrupted.aborted) {
      const job = await this.query(JobStateDocument, { id }, null);
      const usage = job && "languageModel" in job ? job.languageModel : null;
      if (usage && usage.expectedRequests > announced) showNote(expectationText(usage));
      announced = Math.max(announced, usage?.expectedRequests ?? 0);
      if (job?.status === "SUCCEEDED") return showProgress(title, 1);
      if (job?.status !== "QUEUED" && job?.status !== "RUNNING")
        throw new Refusal("INVALID", job?.error ?? "The job was cancelled.");
      showProgress(title, Math.min(job.progress, ALMOST_DONE), job.stage ?? "waiting");
      await sleep(POLL_MS);
    }
    await this.mutate(CancelJobDocument, { jobId: id });
    throw this.interrupted.reason;
  }

  async #sendFile(graph: string, route: string, path: string, options: RouteOptions): Promise<Response> {
    const request = { method: "POST", body: await openAsBlob(path) };
    return this.#fetch(
      routeOf(graph, route, { filename: basename(path), wording: "command", ...options }),
      request,
      "application/octet-stream",
    );
  }

  async #fetch(path: string, request: RequestInit, type?: string): Promise<Response> {
    const { url, key } = this.address;
    const headers = {
      ...(key && { authorization: `Bearer ${key}` }),
      "taxograft-actor": encodeURIComponent(process.env.USER ?? process.env.USERNAME ?? ""),
      ...(type && { "content-type": type }),
    };
    const response = await fetch(url + path, { signal: this.interrupted, ...request, headers }).catch(
      (error: unknown) => {
        this.interrupted.throwIfAborted();
        throw new Refusal(
          "UNREACHABLE",
          `The server at ${url} does not answer: ${messageOf((error as Error).cause ?? error)}.`,
        );
      },
    );
    if (!response.ok) throw refusalOf((await response.json().catch(() => ({}))) as Answer);
    return response;
  }
}

/** An existing file is replaced only once the answer is whole. With no path, it goes to standard output. */
async function save(response: Response, path: string | undefined): Promise<void> {
  const body = response.body as AsyncIterable<Uint8Array>;
  if (!path) return pipeline(body, process.stdout, { end: false });
  const partial = `${path}.partial`;
  try {
    await pipeline(body, createWriteStream(partial));
    await rename(partial, path);
  } catch (error) {
    await rm(partial, { force: true });
    throw new Refusal("INVALID", `The file could not be saved as ${path}: ${messageOf(error)}.`);
  }
}

export async function requireFile(path: string): Promise<void> {
  const found = await stat(path).catch(() => undefined);
  if (!found?.isFile()) throw new Refusal("NOT_FOUND", `There is no file ${path}.`);
}
