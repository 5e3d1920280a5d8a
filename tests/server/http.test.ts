import { readFileSync } from "node:fs";
import { expect, it, vi } from "vitest";
import { printedSchema } from "../../src/resolvers/executable-schema.js";
import { Client, collect } from "../support/client.js";
import { useServer } from "../support/server.js";

const api = useServer();

it("has a current schema.graphql (run `npm run schema`)", () => {
  expect(readFileSync(new URL("../../schema.graphql", import.meta.url), "utf8")).toBe(printedSchema());
});

it("answers the health routes", async () => {
  await api.http.get("/health/live").expect(200, { status: "live" });
  await api.http.get("/health/ready").expect(200, { status: "ready" });
});

it("serves GraphiQL and all that it loads", async () => {
  const { text } = await api.http.get("/graphiql").expect(200);
  expect(text).not.toMatch(/https?:\/\//);
  const assets = text.match(/\/graphiql\/static\/[\w.]+/g);
  expect(assets.length).toBeGreaterThan(0);
  for (const asset of assets) await api.http.get(asset).expect(200);
});

it("explains malformed JSON and unknown routes", async () => {
  expect((await api.http.post("/graphql").type("json").send("{oops").expect(400)).body.errors[0].message).toContain(
    "JSON",
  );
  expect((await api.http.get("/nowhere").expect(404)).body.errors[0].message).toContain("/nowhere");
});

it("masks an internal error, over both transports", async () => {
  const spy = vi.spyOn(api.services.db, "$queryRaw").mockRejectedValue(new Error("a secret"));
  const query = `{ node(id: "${btoa("Concept:1")}") { id } }`;
  const masked = { code: "INTERNAL_SERVER_ERROR", message: expect.not.stringContaining("secret") };
  await expect(api.query(query)).rejects.toMatchObject(masked);
  await expect(collect(api.subscribe(query))).rejects.toMatchObject(masked);
  spy.mockRestore();
});

it("lets local pages in, and keeps other sites out", async () => {
  const local = "http://localhost:5173";
  await api.http.options("/graphql").set("origin", local).expect(204).expect("access-control-allow-origin", local);
  for (const headers of [{ origin: "https://example.com" }, { host: "example.com" }]) {
    const foreign = new Client(api.url, headers);
    await expect(foreign.query("{ __typename }")).rejects.toMatchObject({ code: "FORBIDDEN" });
    await expect(collect(foreign.subscribe("{ __typename }"))).rejects.toMatchObject({
      message: expect.stringContaining("401"),
    });
  }
});
