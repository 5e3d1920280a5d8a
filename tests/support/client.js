import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { createClient } from "graphql-ws";
import request from "supertest";
import WebSocket from "ws";

const JOB = `id status progress error
  ... on ImportJob { report { created updated unchanged missing { concepts edges texts removed } warnings { line message } } trainingJob { id } }
  ... on TrainingJob { epochs { epoch loss } model { id version } }
  ... on SuggestionJob { suggestionCount warnings }`;

let graphs = 0;

/** Talks to a server as its users do. The benchmarks use it too. */
export class Client {
  constructor(url, headers = {}) {
    this.url = url;
    this.headers = headers;
  }

  get http() {
    return request(this.url);
  }

  as(actor) {
    return new Client(this.url, { ...this.headers, "taxograft-actor": encodeURIComponent(actor) });
  }

  withKey(secret) {
    return new Client(this.url, { ...this.headers, authorization: `Bearer ${secret}` });
  }

  /** A client that uses a new key. */
  async createKey(name, role, graph) {
    return this.withKey((await this.commit("createApiKey", { name, role, graph }, "secret")).secret);
  }

  /** An open socket that speaks graphql-ws by hand, and keeps every message. */
  async socket(connectionParams = this.headers) {
    const socket = new WebSocket(`${this.url.replace("http", "ws")}/graphql`, "graphql-transport-ws");
    const closed = once(socket, "close").then(([code, reason]) => ({ code, reason: reason.toString() }));
    await once(socket, "open");
    socket.send(JSON.stringify({ type: "connection_init", payload: connectionParams }));
    await Promise.race([once(socket, "message"), closed]);
    const messages = [];
    socket.on("message", (message) => messages.push(JSON.parse(message)));
    const start = (id, query) => socket.send(JSON.stringify({ type: "subscribe", id, payload: { query } }));
    return Object.assign(socket, { closed, messages, start });
  }

  async request(query, variables = {}) {
    return (await this.http.post("/graphql").set(this.headers).send({ query, variables })).body;
  }

  /** The value of the one root field. Throws the first error, with its code. */
  async query(query, variables) {
    const { data, errors } = await this.request(query, variables);
    if (errors) throw Object.assign(new Error(errors[0].message), errors[0].extensions);
    return Object.values(data)[0];
  }

  /** Runs a query that takes one `input`. */
  ask(name, input, selection) {
    return this.query(`query ($input: ${inputType(name)}!) { ${name}(input: $input) { ${selection} } }`, { input });
  }

  mutate(name, input, selection = "") {
    const fields = `${selection} userErrors { code message field }`;
    return this.query(`mutation ($input: ${inputType(name)}!) { ${name}(input: $input) { ${fields} } }`, { input });
  }

  /** A mutation that must succeed. */
  async commit(name, input, selection) {
    const payload = await this.mutate(name, input, selection);
    if (payload.userErrors.length > 0) throw new Error(payload.userErrors[0].message);
    return payload;
  }

  graph(key, selection = "conceptCount edgeCount revision") {
    return this.query(`query ($key: String!) { graph(key: $key) { ${selection} } }`, { key });
  }

  async concept(graph, key, selection = "id") {
    return (await this.graph(graph, `concept(key: ${JSON.stringify(key)}) { ${selection} }`)).concept;
  }

  async conceptId(graph, key) {
    return (await this.concept(graph, key)).id;
  }

  /** Each as "parent>child", by key. */
  async edges(graph) {
    const { concepts } = await this.graph(
      graph,
      "concepts(first: 1000, includeDeprecated: true) { nodes { key parents(first: 100) { nodes { key } } } }",
    );
    return concepts.nodes.flatMap(({ key, parents }) => parents.nodes.map((parent) => `${parent.key}>${key}`)).sort();
  }

  node(id, selection) {
    return this.query(`query ($id: ID!) { node(id: $id) { ${selection} } }`, { id });
  }

  /** A new graph, with a taxonomy if one is given. */
  async createGraph(csv, language = "en") {
    const key = `graph-${++graphs}`;
    await this.commit("createGraph", { key, language });
    if (csv) succeeded(await this.import(key, csv));
    return key;
  }

  upload(graph, body, options = {}) {
    return this.http
      .post(`/graphs/${graph}/imports`)
      .set(this.headers)
      .query({ kind: "taxonomy", filename: "file.csv", train: "false", ...options })
      .type("application/octet-stream")
      .send(Buffer.from(body));
  }

  async import(graph, body, options) {
    const response = await this.upload(graph, body, options).expect(202);
    return this.ended(response.body.jobId);
  }

  async export(graph, format) {
    return (
      await this.http
        .get(`/graphs/${graph}/export`)
        .set(this.headers)
        .query({ format })
        .responseType("blob")
        .expect(200)
    ).body;
  }

  async importLines(graph, kind, rows) {
    const body = rows.map((row) => JSON.stringify(row)).join("\n");
    return succeeded(await this.import(graph, body, { kind, filename: "file.jsonl" }));
  }

  async startTraining(graph, kind = "PARENT_RANKER", options = {}) {
    return (await this.commit("trainModel", { graph, kind, ...options }, "job { id }")).job.id;
  }

  async train(graph, kind, options) {
    return succeeded(await this.ended(await this.startTraining(graph, kind, options)));
  }

  job(id, selection = JOB) {
    return this.query(`query ($id: ID!) { job(id: $id) { ${selection} } }`, { id });
  }

  async ended(id) {
    for (let wait = 20; ; wait = Math.min(500, wait * 1.2)) {
      const job = await this.job(id);
      if (job.status !== "QUEUED" && job.status !== "RUNNING") return job;
      await sleep(wait);
    }
  }

  /** Waits until the graph's mentions are up with its edits. */
  async marked(graph) {
    while ((await this.graph(graph, "isMarking")).isMarking) await sleep(20);
  }

  /** The events of a subscription, over a connection of its own. */
  async *subscribe(query, variables) {
    const url = `${this.url.replace("http", "ws")}/graphql`;
    const { headers } = this;
    class Socket extends WebSocket {
      constructor(address, protocols) {
        super(address, protocols, { headers });
      }
    }
    const client = createClient({ url, webSocketImpl: Socket, retryAttempts: 0 });
    try {
      for await (const { data, errors } of client.iterate({ query, variables })) {
        if (errors) throw Object.assign(new Error(errors[0].message), errors[0].extensions);
        yield Object.values(data)[0];
      }
    } catch (error) {
      // An operation that is refused before it starts gives its errors as a list.
      throw Array.isArray(error) ? Object.assign(new Error(error[0].message), error[0].extensions) : error;
    } finally {
      await client.dispose().catch(() => undefined);
    }
  }
}

function inputType(name) {
  return `${name[0].toUpperCase()}${name.slice(1)}Input`;
}

export function succeeded(job) {
  if (job.status !== "SUCCEEDED") throw new Error(`The job is ${job.status}: ${job.error}`);
  return job;
}

export async function collect(events) {
  const all = [];
  for await (const event of events) all.push(event);
  return all;
}
