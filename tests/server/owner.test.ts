import { once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import WebSocket from "ws";
import { obtainOwnerKey, ownerKeyAtStart } from "../../src/access/owner-key.js";
import { waysIn } from "../../src/cli/sign-in.js";
import { readConfig } from "../../src/server/config.js";
import { startServer } from "../../src/server/server.js";
import { Teardown } from "../../src/server/teardown.js";
import { Client, collect } from "../support/client.js";
import { serve, taxograft } from "../support/process.js";
import { createDatabase, useServer } from "../support/server.js";

const WHO = "{ currentApiKey { name role } }";
const UNAUTHENTICATED = { code: "UNAUTHENTICATED" };

function newHome() {
  const home = mkdtempSync(join(tmpdir(), "taxograft-owner-"));
  onTestFinished(() => rmSync(home, { recursive: true, force: true }));
  return home;
}

const keyFiles = (home) => readdirSync(home).filter((name) => name.endsWith(".key"));

/** With no setting but those given. */
async function startWith(settings = {}) {
  const teardown = new Teardown();
  onTestFinished(() => teardown.run());
  const DATABASE_URL = settings.DATABASE_URL ?? (await createDatabase());
  const config = readConfig({ PORT: "0", TAXOGRAFT_HOME: newHome(), DATABASE_URL, ...settings });
  const server = await startServer(config, teardown);
  return { server, db: server.services.db, home: config.home, api: new Client(server.url), DATABASE_URL };
}

it("starts closed, keeps the owner's key out of its log, and lets commands in", async () => {
  const settings = { TAXOGRAFT_HOME: newHome(), TAXOGRAFT_OPEN: "", TAXOGRAFT_LOG_LEVEL: "debug" };
  const server = await serve(settings);
  onTestFinished(() => server.stop());
  const { api } = server;
  async function command(...args) {
    const run = taxograft(args, settings);
    expect(await run.exited, run.output).toBe(0);
    return run.stdout.trim();
  }
  await expect(api.query(WHO)).rejects.toMatchObject(UNAUTHENTICATED);
  await expect(collect(api.subscribe(WHO))).rejects.toMatchObject({ code: 4403 });
  for (const path of ["/metrics", "/graphs/shop/export"]) await api.http.get(path).expect(401);

  const file = /Key +(\S+)/.exec(server.stdout)[1];
  const secret = readFileSync(file, "utf8").trim();
  expect(statSync(file).mode & 0o777).toBe(0o600);
  expect(await api.withKey(secret).query(WHO)).toEqual({ name: "owner", role: "ADMIN" });
  expect(await command("keys", "owner", "--links")).toContain(`${api.url}/graphiql#key=${secret}`);
  expect(await command("keys", "list", "--url", api.url.replace("127.0.0.1", "localhost"))).toContain("owner");
  expect(server.output).not.toContain(secret);

  const renewed = await command("keys", "owner", "--renew");
  expect(await api.withKey(renewed).query(WHO)).toEqual({ name: "owner-2", role: "ADMIN" });
  await expect(api.withKey(secret).query(WHO)).rejects.toThrow("has been revoked");
  expect(keyFiles(settings.TAXOGRAFT_HOME)).toHaveLength(1);

  const other = await startWith();
  const stray = taxograft(["keys", "list", "--url", other.api.url], settings);
  expect(await stray.exited).toBe(1);
  expect(stray.output).toContain("needs an API key");
});

it("prints links that sign in to a terminal, the same at each start", async () => {
  const { server, api } = await startWith();
  const { isTTY } = process.stdout;
  onTestFinished(() => void (process.stdout.isTTY = isTTY));
  process.stdout.isTTY = true;
  const links = await waysIn(server);
  const [, secret] = /Console +\S+\/#key=(\S+)/.exec(links);
  expect(links).toContain(`/graphiql#key=${secret}`);
  expect(await api.withKey(secret).query(WHO)).toEqual({ name: "owner", role: "ADMIN" });
  expect(await waysIn(server)).toBe(links);
});

it("makes one key between servers that start together, and replaces it only when asked to", async () => {
  const { db, api } = await startWith();
  const homes = [newHome(), newHome(), newHome()];
  const keys = await Promise.all(homes.map((home) => ownerKeyAtStart(db, home, false)));
  expect(keys.filter(Boolean)).toHaveLength(1);
  const without = homes[keys.indexOf(undefined)];
  await expect(obtainOwnerKey(db, without, {})).rejects.toThrow("--renew");

  const { name, secret } = await obtainOwnerKey(db, without, { renew: true });
  await expect(api.withKey(keys.find(Boolean).secret).query(WHO)).rejects.toThrow("has been revoked");
  await api.withKey(secret).commit("revokeApiKey", { name });
  expect(await ownerKeyAtStart(db, without, false)).toBeUndefined();
  await expect(api.query(WHO)).rejects.toMatchObject(UNAUTHENTICATED);
  expect((await obtainOwnerKey(db, without, {})).name).toBe("owner-3");
});

it("keeps the keys of two databases in one home", async () => {
  const [first, second] = [await startWith(), await startWith()];
  const key = await ownerKeyAtStart(first.db, first.home, false);
  expect((await ownerKeyAtStart(second.db, first.home, false)).secret).not.toBe(key.secret);
  expect(await ownerKeyAtStart(first.db, first.home, false)).toEqual(key);
});

it("makes no key that it cannot save, and none beside a login or other keys", async () => {
  const { db, home, api } = await startWith({ TAXOGRAFT_OPEN: "true" });
  writeFileSync(join(home, "file"), "");
  await expect(ownerKeyAtStart(db, join(home, "file"), false)).rejects.toThrow("Set TAXOGRAFT_HOME");
  expect(await ownerKeyAtStart(db, home, true)).toBeUndefined();
  await api.createKey("owner", "READER");
  expect(await ownerKeyAtStart(db, home, false)).toBeUndefined();
  expect([await db.apiKey.count(), keyFiles(home)]).toEqual([1, []]);
});

describe("an open server", () => {
  const api = useServer();
  const FORWARDED = [
    { "x-forwarded-for": "192.0.2.1" },
    { "x-forwarded-proto": "https" },
    { forwarded: "for=192.0.2.1" },
    { "x-real-ip": "192.0.2.1" },
    { "cf-connecting-ip": "192.0.2.1" },
    { via: "1.1 proxy" },
  ];

  it.each(FORWARDED)("refuses a request with %j", async (headers) => {
    await expect(new Client(api.url, headers).query(WHO)).rejects.toThrow("through a proxy");
    await api.http.get("/graphs/shop/export").set(headers).expect(403);
    const socket = new WebSocket(`${api.url.replace("http", "ws")}/graphql`, "graphql-transport-ws", { headers });
    socket.on("open", () => socket.send(JSON.stringify({ type: "connection_init" })));
    expect((await once(socket, "close"))[0]).toBe(4403);
  });

  it("refuses every caller with no key when it is told of a proxy", async () => {
    const behind = await startWith({ DATABASE_URL: api.databaseUrl, TAXOGRAFT_OPEN: "true", TAXOGRAFT_PROXIES: "1" });
    await expect(behind.api.query(WHO)).rejects.toThrow("through a proxy");
  });

  it("stays open beside the owner's key, and takes that through a proxy", async () => {
    const { secret } = await obtainOwnerKey(api.services.db, newHome(), {});
    expect(await api.query(WHO)).toBeNull();
    expect((await new Client(api.url, FORWARDED[0]).withKey(secret).query(WHO)).name).toBe("owner");
  });
});
