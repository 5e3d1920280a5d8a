// The command line is a client of the public API, like any other.
import { createWriteStream, openAsBlob } from "node:fs";
import { rename, rm, stat } from "node:fs/promises";
import { basename } from "node:path";
import { pipeline } from "node:stream/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { messageOf, quoted, Refusal, type RefusalCode } from "../common/refusal.js";
import { ALMOST_DONE, showProgress } from "./progress.js";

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

interface UserError {
  code: RefusalCode;
  message: string;
}

interface JobState {
  status: string;
  progress: number;
  stage: string | null;
  error: string | null;
}

function inputType(name: string): string {
  return `${name[0].toUpperCase()}${name.slice(1)}Input`;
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
  async query<T>(query: string, variables: object, signal: AbortSignal | null = this.interrupted): Promise<T> {
    const body = JSON.stringify({ query, variables });
    const response = await this.#fetch("/graphql", { method: "POST", body, signal }, "application/json");
    const answer = (await response.json()) as Answer;
    if (answer.errors) throw refusalOf(answer);
    return Object.values(answer.data ?? {})[0] as T;
  }

  /** For a query whose one argument is an `input`, as those to the models are. */
  ask<T>(name: string, input: object, selection: string): Promise<T> {
    return this.query(`query ($input: ${inputType(name)}!) { ${name}(input: $input) { ${selection} } }`, { input });
  }

  /** For a query whose root field is `graph(key: $graph)`. */
  async readGraph<T>(query: string, variables: { graph: string } & Record<string, unknown>): Promise<T> {
    const answer = await this.query<T | null>(query, variables);
    if (!answer) throw new Refusal("NOT_FOUND", `There is no graph with the key ${quoted(variables.graph)}.`);
    return answer;
  }

  /** Fields of a graph that take no variables. */
  readFields<T>(graph: string, selection: string): Promise<T> {
    return this.readGraph(`query ($graph: String!) { graph(key: $graph) { ${selection} } }`, { graph });
  }

  /** Fields of a graph, which may use the queue filter `$filter`. */
  readQueue<T>(graph: string, selection: string, filter: object): Promise<T> {
    const query = `query ($graph: String!, $filter: QueueFilter!) { graph(key: $graph) { ${selection} } }`;
    return this.readGraph(query, { graph, filter });
  }

  async mutate<T>(name: string, input: object, selection = ""): Promise<T> {
    const payload = await this.mutateInPart<T>(name, input, selection);
    const error = payload.userErrors.at(0);
    if (error) throw new Refusal(error.code, error.message);
    return payload;
  }

  /** For a mutation that commits what it can, and gives a user error for each of the rest. */
  mutateInPart<T>(name: string, input: object, selection: string): Promise<T & { userErrors: UserError[] }> {
    const mutation = `mutation ($input: ${inputType(name)}!) { ${name}(input: $input) { ${selection} userErrors { code message } } }`;
    return this.query(mutation, { input }, null);
  }

  /** Shows a job's progress until it has succeeded, and returns the fields selected. */
  async follow<T>(title: string, id: string, selection: string): Promise<T> {
    await this.address.startWorker?.();
    while (!this.interrupted.aborted) {
      const job = await this.query<(JobState & T) | null>(
        `query ($id: ID!) { job(id: $id) { status progress stage error ${selection} } }`,
        { id },
        null,
      );
      if (job?.status === "SUCCEEDED") {
        showProgress(title, 1);
        return job;
      }
      if (job?.status !== "QUEUED" && job?.status !== "RUNNING")
        throw new Refusal("INVALID", job?.error ?? "The job was cancelled.");
      showProgress(title, Math.min(job.progress, ALMOST_DONE), job.stage ?? "waiting");
      await sleep(POLL_MS);
    }
    await this.mutate("cancelJob", { jobId: id });
    throw this.interrupted.reason;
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

  async #sendFile(graph: string, route: string, path: string, options: RouteOptions): Promise<Response> {
    const request = { method: "POST", body: await openAsBlob(path) };
    return this.#fetch(
      routeOf(graph, route, { filename: basename(path), ...options }),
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
