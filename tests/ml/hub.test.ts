import { once } from "node:events";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { createServer } from "node:http";
import { connect } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { beforeEach, describe, expect, it, onTestFinished, vi } from "vitest";
import { SentenceEncoder } from "../../src/ml/encoder/sentence-encoder.js";
import { Tokenizer } from "../../src/ml/encoder/tokenizer.js";
import { checkpointFolder } from "../../src/ml/hub/checkpoint.js";
import { pinOf } from "../../src/ml/hub/pins.js";
import { dot } from "../../src/ml/vectors.js";
import { readConfig } from "../../src/server/config.js";

const MINILM = "sentence-transformers/all-MiniLM-L6-v2";
const COMMIT = "c".repeat(40);
const FILES = { "config.json": "{}", "tokenizer.json": "{}", "model.safetensors": "\x02\0\0\0\0\0\0\0{}" };
const PAGE = "<!DOCTYPE html><title>Sign in</title>";

function scratch() {
  const folder = mkdtempSync(join(tmpdir(), "taxograft-models-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

function fill(folder, files = FILES) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

async function listening(server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close());
  return `http://127.0.0.1:${server.address().port}`;
}

/** Answers as the hub does, unless `intercept` has answered. */
async function mockHub({ files = FILES, revisions = ["main", COMMIT], intercept = (_asked, _response) => false } = {}) {
  const requests = [];
  const server = createServer(({ method, url, headers }, response) => {
    const [, revision, file] = /resolve\/([^/]+)\/(.+)/.exec(url);
    const asked = { method, revision, file, headers, isDownload: method === "GET" && !headers.range };
    requests.push(asked);
    if (intercept(asked, response)) return;
    if (!revisions.includes(revision) || !files[file]) return response.writeHead(404).end();
    const about = { etag: '"1"', "x-repo-commit": COMMIT };
    if (headers.range !== "bytes=0-0") return response.writeHead(200, about).end(files[file]);
    response.writeHead(206, { ...about, "content-range": `bytes 0-0/${files[file].length}` }).end(files[file][0]);
  });
  const downloads = () => requests.filter(({ isDownload }) => isDownload).map((one) => `${one.revision}/${one.file}`);
  return { hub: { url: await listening(server), cache: scratch() }, requests, downloads };
}

it("downloads a real model into an empty cache", async () => {
  const { hub } = readConfig({ ...process.env, TAXOGRAFT_MODEL_CACHE: scratch(), HF_HUB_CACHE: scratch() });
  const fractions = [];
  const folder = await checkpointFolder(MINILM, { hub, onDownload: ({ fraction }) => fractions.push(fraction) });
  // By its folder, since another test may have left the model of that name in memory.
  const encoder = await SentenceEncoder.load(folder, { hub });
  const [cat, kitten, tax] = await encoder.encode(["cat", "kitten", "income tax"]);
  expect(dot(cat, kitten)).toBeGreaterThan(dot(cat, tax));
  expect(readdirSync(join(hub.cache, MINILM)).sort()).toEqual(Object.keys(FILES).sort());
  expect(fractions.length).toBeGreaterThan(50);
  expect(fractions.at(-1)).toBe(1);
});

describe("with a mock hub", () => {
  beforeEach(() => {
    for (const name of ["http_proxy", "https_proxy", "no_proxy"].flatMap((name) => [name, name.toUpperCase()]))
      vi.stubEnv(name, undefined);
    return () => vi.unstubAllEnvs();
  });

  it("takes each file once, all from one commit, with the pooling", async () => {
    const files = { "modules.json": "[]", "1_Pooling/config.json": "{}", ...FILES };
    const { hub, requests, downloads } = await mockHub({ files });
    const folder = await checkpointFolder("some/model", { hub: { ...hub, token: "secret" } });
    await checkpointFolder("some/model", { hub });
    expect(downloads()).toEqual(Object.keys(files).map((file) => `${COMMIT}/${file}`));
    for (const file in files) expect(readFileSync(join(folder, file), "utf8")).toBe(files[file]);
    expect(requests.filter(({ headers }) => headers.authorization !== "Bearer secret")).toEqual([]);
  });

  it("takes the vocabulary of a model that has no tokenizer.json", async () => {
    const vocabulary = { "tokenizer_config.json": "{}", "vocab.txt": "[PAD]\n[UNK]\n[CLS]\n[SEP]\ncat\n##s\n" };
    const { hub, downloads } = await mockHub({ files: { ...FILES, "tokenizer.json": undefined, ...vocabulary } });
    await checkpointFolder("some/model", { hub });
    const tokenizer = new Tokenizer(await checkpointFolder("some/model", { hub }));
    expect(downloads()).toHaveLength(4);
    expect(await tokenizer.sequences(["Cats!"], 9)).toEqual([{ ids: [2, 4, 5, 1, 3] }]);
  });

  it.each([pinOf(MINILM).revision, "main"])("refuses other weights than the pinned ones, at %s", async (revision) => {
    const intercept = (asked, response) => asked.revision === revision && response.end(FILES[asked.file]);
    const { hub, downloads } = await mockHub({ revisions: [], intercept });
    await expect(checkpointFolder(MINILM, { hub })).rejects.toThrow("not that of the pinned commit");
    expect(downloads()).toContain(`${revision}/model.safetensors`);
    expect(existsSync(join(hub.cache, MINILM, "model.safetensors"))).toBe(false);
  });

  it("takes a commit from a mirror that has only main, if main is at that commit", async () => {
    const { hub } = await mockHub({ revisions: ["main"] });
    await checkpointFolder("some/model", { hub });
    await checkpointFolder(`some/model@${COMMIT}`, { hub });
    await expect(checkpointFolder("some/model@older", { hub })).rejects.toThrow("no config.json at older");
  });

  it("waits and asks again after a 429, and gives up in the end", async () => {
    let refusals = 2;
    const intercept = ({ isDownload }, response) =>
      isDownload && refusals-- > 0 && response.writeHead(429, { "retry-after": "0.01" }).end("Slow down");
    const { hub } = await mockHub({ intercept });
    await checkpointFolder("some/model", { hub });
    refusals = Infinity;
    await expect(checkpointFolder("other/model", { hub })).rejects.toThrow("429");
  });

  it.each([429, 502, 503, 504])("gives up on a hub that answers %i to every HEAD", async (status) => {
    const intercept = ({ method }, response) =>
      method === "HEAD" && response.writeHead(status, { "retry-after": "0.01" }).end();
    const { hub, requests } = await mockHub({ intercept });
    await expect(checkpointFolder("some/model", { hub })).rejects.toThrow(`HTTP ${status}, 6 times in a row`);
    expect(requests).toHaveLength(6);
  });

  it("gives up on a hub that hangs up on every HEAD", async () => {
    const { hub, requests } = await mockHub({ intercept: (_, response) => response.destroy() });
    await expect(checkpointFolder("some/model", { hub })).rejects.toThrow("could not be downloaded");
    expect(requests).toHaveLength(6);
  });

  it.each([
    [429, { ratelimit: '"resolvers";r=0;t=2' }, 1],
    [503, { ratelimit: '"api";r=7;t=9000, "resolvers";r=0;t=2' }, 1],
    // With no word on how long, the waits are 0.5, 1 and 2 seconds.
    [503, { ratelimit: '"resolvers";r=7;t=9000' }, 3],
  ])("outwaits two seconds of %i with %j, being refused at most %i times", async (status, headers, mostRefusals) => {
    let [opensAt, refusals] = [undefined, 0];
    const intercept = (_, response) =>
      Date.now() < (opensAt ??= Date.now() + 1900) && ++refusals && response.writeHead(status, headers).end();
    const { hub } = await mockHub({ intercept });
    await checkpointFolder("some/model", { hub });
    expect(refusals).toBeLessThanOrEqual(mostRefusals);
  });

  it.each([
    { ratelimit: '"resolvers";r=0;t=9000' },
    { "retry-after": "9000" },
    { "retry-after": new Date(Date.now() + 9e6).toUTCString() },
  ])("gives up at once when it is told to wait for hours, by %o", async (headers) => {
    const { hub, requests } = await mockHub({ intercept: (_, response) => response.writeHead(429, headers).end() });
    await expect(checkpointFolder("some/model", { hub })).rejects.toThrow(/HTTP 429: try again in \d{4} seconds/);
    expect(requests).toHaveLength(1);
  });

  it.each(Object.keys(FILES))("keeps no page that comes in place of %s", async (name) => {
    const { hub } = await mockHub({ intercept: ({ file }, response) => file === name && response.end(PAGE) });
    await expect(checkpointFolder("some/model", { hub })).rejects.toThrow(`what came is not ${name}`);
    expect(existsSync(join(hub.cache, "some/model", name))).toBe(false);
  });

  it("replaces a page that is in the cache, and clears away abandoned files", async () => {
    const { hub, downloads } = await mockHub();
    const folder = fill(join(hub.cache, "some/model"), { ...FILES, "model.safetensors": PAGE, "old.partial": "" });
    utimesSync(join(folder, "old.partial"), 0, 0);
    await checkpointFolder("some/model", { hub });
    expect(downloads()).toEqual([`${COMMIT}/model.safetensors`]);
    expect(readdirSync(folder).sort()).toEqual(Object.keys(FILES).sort());
  });

  it("keeps nothing of a download that breaks off, and says where to put the files", async () => {
    const intercept = ({ isDownload }, response) =>
      isDownload && response.writeHead(200, { "content-length": 100 }).write("{", () => response.destroy());
    const { hub } = await mockHub({ intercept });
    const folder = join(hub.cache, "some/model");
    await expect(checkpointFolder("some/model", { hub })).rejects.toThrow(`model.safetensors in ${folder}`);
    expect(readdirSync(folder)).toEqual([]);
  });

  it("lets downloads with the same process id run at once", async () => {
    const { hub } = await mockHub();
    const [folder] = await Promise.all([1, 2, 3, 4].map(() => checkpointFolder("some/model", { hub })));
    expect(readdirSync(folder).sort()).toEqual(Object.keys(FILES).sort());
  });

  it("goes through the proxy, except to the hosts in NO_PROXY", async () => {
    const { hub } = await mockHub();
    const { host, port } = new URL(hub.url);
    const tunnels = [];
    const proxy = createServer().on("connect", (request, socket) => {
      tunnels.push(request.url);
      socket.write("HTTP/1.1 200 OK\r\n\r\n");
      const onward = connect(Number(port), "127.0.0.1").on("error", () => socket.destroy());
      socket.on("error", () => onward.destroy());
      socket.pipe(onward).pipe(socket);
    });
    const proxyUrl = await listening(proxy);

    // The mock speaks no TLS, so this gets as far as the tunnel.
    vi.stubEnv("HTTPS_PROXY", proxyUrl);
    await expect(checkpointFolder("a/model", { hub: { ...hub, url: `https://${host}` } })).rejects.toThrow("SSL");
    expect(tunnels.splice(0)).toContain(host);
    vi.stubEnv("HTTP_PROXY", proxyUrl);
    await checkpointFolder("b/model", { hub });
    expect(tunnels.splice(0)).toContain(host);
    vi.stubEnv("NO_PROXY", "127.0.0.1");
    await checkpointFolder("c/model", { hub });
    expect(tunnels).toEqual([]);
  });

  it("follows HF_HOME, and offline reads every cache and asks for nothing", async () => {
    const { hub: mock, requests } = await mockHub();
    const hfHome = scratch();
    const settings = { HF_ENDPOINT: mock.url, HF_HOME: hfHome };
    const { hub } = readConfig({ ...settings, HF_HUB_OFFLINE: "1" });
    const repository = fill(join(hfHome, "hub/models--shared--model"), { "refs/main": COMMIT });
    const folders = {
      "shared/model": fill(join(repository, "snapshots", COMMIT)),
      [MINILM]: fill(join(hfHome, "taxograft", MINILM)),
    };
    for (const model in folders) expect(await checkpointFolder(model, { hub })).toBe(folders[model]);
    await expect(checkpointFolder("some/model", { hub })).rejects.toThrow("HF_HUB_OFFLINE is set");
    expect(requests).toEqual([]);
    expect(await checkpointFolder("some/model", readConfig(settings))).toBe(join(hfHome, "taxograft/some/model"));
  });
});
