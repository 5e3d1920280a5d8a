import { createHmac } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { promisify } from "node:util";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { isPublicAddress, publicLookup } from "../../src/publishing/addresses.js";
import { useServer } from "../support/server.js";
import { Graph } from "./support.js";

/** By path: the requests that came, and the statuses to answer with before 200. A promise makes the request hang. */
const inboxes = new Map();
const receiver = createServer(async (request, response) => {
  const inbox = inboxes.get(request.url);
  inbox.requests.push({ headers: request.headers, body: await text(request) });
  response.writeHead((await inbox.statuses.shift()) ?? 200, { location: "/redirected" }).end();
});
beforeAll(() => once(receiver.listen(0, "127.0.0.1"), "listening"));
afterAll(() => receiver.close());

function inboxAt(path, statuses = []) {
  const inbox = { url: `http://127.0.0.1:${receiver.address().port}${path}`, statuses, requests: [] };
  inboxes.set(path, inbox);
  return inbox;
}

const webhooksOf = async (graph) => (await graph.read("webhooks { url lastAttemptAt lastError }")).webhooks;
const add = (graph, url) => graph.api.mutate("createWebhook", { graph: graph.key, url }, "secret");

describe("where private addresses are allowed", () => {
  const api = useServer({ TAXOGRAFT_PRIVATE_WEBHOOKS: "true" });
  let admin;
  beforeAll(async () => {
    admin = await api.createKey("admin", "ADMIN");
  });

  it.concurrent("announces what is published after a withdrawal", async ({ expect }) => {
    const graph = await Graph.create(admin);
    for (const name of ["v1", "v2"]) await graph.release(name, { publish: true });
    const inbox = inboxAt("/withdrawn");
    await add(graph, inbox.url);
    for (const name of ["v2", "v1"]) await graph.change("withdrawRelease", { name });
    await expect.poll(() => inbox.requests.length).toBe(2);
    const messages = inbox.requests.map(({ body }) => JSON.parse(body));
    expect(messages.sort((a, b) => a.data.sequence - b.data.sequence)).toMatchObject([
      { type: "release.published", data: { release: { name: "v1" }, previous: { name: "v2" } } },
      { type: "release.withdrawn", data: { release: null, previous: { name: "v1" } } },
    ]);
  });

  it.concurrent("announces each change of the published release, signed", async ({ expect }) => {
    const graph = await Graph.create(admin);
    const inbox = inboxAt("/signed");
    const { secret } = await add(graph, inbox.url);
    const bystander = inboxAt("/of-another-graph");
    await add(await Graph.create(admin), bystander.url);

    await graph.release("v1", { notes: "Größer" });
    const first = await graph.publish("v1");
    await graph.publish("v1");
    await graph.undo(await graph.add("tea", "Tea"));
    await graph.undo(await graph.release("v2", { publish: true }));
    await graph.undo(first);
    await expect.poll(() => inbox.requests.length).toBe(4);

    const messages = inbox.requests.map(({ body }) => JSON.parse(body));
    expect(messages.sort((a, b) => a.data.sequence - b.data.sequence)).toMatchObject([
      {
        type: "release.published",
        data: { graph: graph.key, release: { name: "v1", notes: "Größer" }, previous: null },
      },
      { type: "release.published", data: { release: { name: "v2" }, previous: { name: "v1" } } },
      { type: "release.published", data: { release: { name: "v1" }, previous: { name: "v2" } } },
      { type: "release.withdrawn", data: { release: null, previous: { name: "v1" } } },
    ]);
    for (const { headers, body } of inbox.requests) {
      const signature = createHmac("sha256", Buffer.from(secret.replace("whsec_", ""), "base64"))
        .update(`${headers["webhook-id"]}.${headers["webhook-timestamp"]}.${body}`)
        .digest("base64");
      expect(headers["webhook-signature"]).toBe(`v1,${signature}`);
    }
    expect(bystander.requests).toEqual([]);
  });

  it.concurrent("tries again after a redirect, which it does not follow", async ({ expect }) => {
    const graph = await Graph.create(admin);
    const inbox = inboxAt("/moved", [307]);
    const target = inboxAt("/redirected");
    await add(graph, inbox.url);
    await graph.release("v1", { publish: true });
    await expect.poll(() => webhooksOf(graph)).toMatchObject([{ lastError: expect.stringContaining("307") }]);
    await expect.poll(() => webhooksOf(graph)).toMatchObject([{ lastError: null }]);
    const [first, second] = inbox.requests;
    expect(second).toMatchObject({ body: first.body, headers: { "webhook-id": first.headers["webhook-id"] } });
    expect(target.requests).toEqual([]);
  });

  it("delivers while the receivers of other graphs hang", async () => {
    let release;
    const hanging = new Promise((resolve) => (release = resolve));
    const slowGraphs = [];
    for (const name of ["a", "b", "c"]) {
      const graph = await Graph.create(admin);
      for (let n = 0; n < 20; n++) await add(graph, inboxAt(`/hanging-${name}${n}`, Array(3).fill(hanging)).url);
      slowGraphs.push(graph);
    }
    const graph = await Graph.create(admin);
    const inbox = inboxAt("/prompt");
    await add(graph, inbox.url);
    for (const slow of slowGraphs) await slow.release("v1", { publish: true });
    for (const name of ["v2", "v3"]) await slowGraphs[0].release(name, { publish: true });
    await graph.release("v1", { publish: true });

    await expect.poll(() => inbox.requests.length).toBe(1);
    const attempts = (await Promise.all(slowGraphs.map(webhooksOf))).flat();
    release();
    expect(attempts.filter(({ lastAttemptAt }) => lastAttemptAt)).toEqual([]);
    await expect.poll(() => inboxes.get("/hanging-a19").requests.length).toBe(3);
  });

  it("gives a higher sequence after a graph is restored from an earlier archive", async () => {
    const graph = await Graph.create(admin);
    const inbox = inboxAt("/restored");
    const archive = await admin.export(graph.key, "archive");
    await add(graph, inbox.url);
    await graph.add("tea", "Tea");
    await graph.release("v1", { publish: true });
    await expect.poll(() => inbox.requests.length).toBe(1);

    await admin.commit("deleteGraph", { graph: graph.key });
    await admin.commit("createGraph", { key: graph.key });
    await admin.import(graph.key, archive);
    await add(graph, inbox.url);
    await graph.release("v1", { publish: true });
    await expect.poll(() => inbox.requests.length).toBe(2);
    const [before, after] = inbox.requests.map(({ body }) => JSON.parse(body).data.sequence);
    expect(after).toBeGreaterThan(before);
  });

  it("is set, listed and deleted by an admin only", async () => {
    const graph = await Graph.create(admin);
    const { url } = inboxAt("/managed");
    const input = { graph: graph.key, url };
    await add(graph, url);
    const editor = await admin.createKey("editor", "EDITOR");
    const stranger = await admin.createKey("another graph's", "ADMIN", (await Graph.create(admin)).key);
    for (const client of [editor, stranger]) {
      await expect(webhooksOf(graph.through(client))).rejects.toMatchObject({ code: "FORBIDDEN" });
      for (const name of ["createWebhook", "deleteWebhook"])
        await expect(client.mutate(name, input)).rejects.toMatchObject({ code: "FORBIDDEN" });
    }
    expect((await add(graph, url)).userErrors).toMatchObject([{ code: "DUPLICATE" }]);
    for (const wrong of ["", "hook", url.replace("http", "ftp"), url.replace("//", "//name:password@")])
      expect((await add(graph, wrong)).userErrors).toMatchObject([{ code: "INVALID" }]);
    expect(await webhooksOf(graph)).toEqual([{ url, lastAttemptAt: null, lastError: null }]);
    await admin.commit("deleteWebhook", input);
    expect((await admin.mutate("deleteWebhook", input)).userErrors).toMatchObject([{ code: "NOT_FOUND" }]);
  });
});

describe("by default", () => {
  const api = useServer();

  it("refuses the receiver's loopback address and name, when one is set and when it is due", async () => {
    const graph = await Graph.create(api);
    const inbox = inboxAt("/private");
    const urls = [inbox.url, inbox.url.replace("127.0.0.1", "localhost")];
    const refusal = expect.stringContaining("TAXOGRAFT_PRIVATE_WEBHOOKS");
    for (const url of urls) expect((await add(graph, url)).userErrors).toMatchObject([{ message: refusal }]);

    // As if they had been set while the setting allowed them.
    const { db } = api.services;
    const { id: graphId } = await db.graph.findUnique({ where: { key: graph.key } });
    await db.webhook.createMany({ data: urls.map((url) => ({ graphId, url, secret: "whsec_" })) });
    await graph.release("v1", { publish: true });
    await expect.poll(() => webhooksOf(graph)).toMatchObject([{ lastError: refusal }, { lastError: refusal }]);
    expect(inbox.requests).toEqual([]);
  });

  it("refuses a name by the address that it resolves to", async () => {
    await expect(promisify(publicLookup)("localhost", {})).rejects.toThrow("private address");
  });
});

it("tells public addresses from all others, without connecting to any", () => {
  const others = `127.0.0.1 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 198.18.0.1 224.0.0.1
    240.0.0.1 255.255.255.255 :: ::1 fe80::1 fec0::1 fd00::1 ff02::1 ::ffff:10.0.0.1 ::a00:1 64:ff9b::a00:1
    64:ff9b:1::a00:1 2002:a00:1:: 4000::1`;
  expect(others.split(/\s+/).filter(isPublicAddress)).toEqual([]);
  for (const address of ["172.32.0.1", "11.0.0.1", "::ffff:11.0.0.1", "2a00::1"])
    expect(isPublicAddress(address), address).toBe(true);
});
