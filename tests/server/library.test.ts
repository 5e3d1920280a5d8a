import { once } from "node:events";
import express from "express";
import { expect, it, onTestFinished } from "vitest";
import WebSocket, { WebSocketServer } from "ws";
import { openTaxograft, suggestParents } from "../../src/library/index.js";
import { Client, collect } from "../support/client.js";
import { GROCERIES } from "../support/groceries.js";
import { useServer } from "../support/server.js";

const standalone = useServer();

it("serves inside an application, asks for a key, and leaves the application's routes and sockets alone", async () => {
  const taxograft = await openTaxograft({ settings: { DATABASE_URL: standalone.databaseUrl }, worker: false });
  const app = express()
    .use(express.json())
    .use("/taxonomy", taxograft.router)
    .get("/taxonomy/own", (_request, response) => response.send("own"));
  const server = app.listen(0, "127.0.0.1");
  onTestFinished(() => taxograft.close().finally(() => server.close()));
  await once(server, "listening");
  taxograft.acceptSockets(server, "/taxonomy/graphql");
  const echo = new WebSocketServer({ noServer: true });
  server.on("upgrade", (request, connection, head) => {
    if (request.url === "/own") echo.handleUpgrade(request, connection, head, (socket) => socket.close(4242));
  });
  const origin = `127.0.0.1:${server.address().port}`;
  const mounted = new Client(`http://${origin}/taxonomy`);

  await expect(mounted.query("{ graphs { totalCount } }")).rejects.toMatchObject({ code: "UNAUTHENTICATED" });
  const { secret } = await standalone.commit("createApiKey", { name: "application", role: "EDITOR" }, "secret");
  const api = mounted.withKey(secret);
  const graph = await api.createGraph(GROCERIES);
  expect(await collect(api.subscribe(`{ graph(key: "${graph}") { conceptCount } }`))).toEqual([{ conceptCount: 44 }]);
  await mounted.http.get("/own").set("origin", "https://shop.example").expect(200, "own");
  expect((await once(new WebSocket(`ws://${origin}/own`), "close"))[0]).toBe(4242);
});

const concept = (key, ...parentKeys) => ({ key, label: key, parentKeys });

it("places a term in a taxonomy that is only a list", async () => {
  const taxonomy = [concept("fruit"), concept("apple", "fruit"), concept("fish"), concept("cod", "fish")];
  expect((await suggestParents({ taxonomy, label: "sardine" }))[0].key).toBe("fish");
  expect((await suggestParents({ taxonomy, label: "plum", limit: 1 })).map(({ key }) => key)).toEqual(["fruit"]);
});

it.each([
  [[concept("a"), concept("a")], /the key "a" twice/],
  [[concept("a", "b")], /lacks "b", a parent of "a"/],
  [[concept("a", "a")], /cycle through "a"/],
  [[concept("a", "b"), concept("b", "a")], /cycle through "b"/],
])("refuses a list that is no taxonomy (%#)", (taxonomy, message) =>
  expect(suggestParents({ taxonomy, label: "c" })).rejects.toThrow(message),
);
