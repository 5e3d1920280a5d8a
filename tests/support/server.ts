import { randomUUID } from "node:crypto";
import pg from "pg";
import { afterAll, beforeAll, inject } from "vitest";
import { readConfig } from "../../src/server/config.js";
import { startServer } from "../../src/server/server.js";
import { work } from "../../src/server/services.js";
import { Teardown } from "../../src/server/teardown.js";
import { Client } from "./client.js";

export async function createDatabase(options = "") {
  const url = new URL(inject("postgresUrl"));
  const admin = new pg.Client(url.href);
  url.pathname = `test_${randomUUID().replaceAll("-", "")}`;
  await admin.connect();
  await admin.query(`CREATE DATABASE ${url.pathname.slice(1)} ${options}`);
  await admin.end();
  return url.href;
}

/** A server and a worker in this process, on a new database, for the tests of one file or block. */
export function useServer(environment = {}, databaseOptions = "") {
  const teardown = new Teardown();
  const api = new Client();
  beforeAll(async () => {
    const config = readConfig({
      ...process.env,
      PORT: "0",
      DATABASE_URL: await createDatabase(databaseOptions),
      ...environment,
    });
    const { url, services } = await startServer(config, teardown);
    await work(services, config, teardown);
    Object.assign(api, { url, services, databaseUrl: config.databaseUrl });
  });
  afterAll(() => teardown.run());
  return api;
}
