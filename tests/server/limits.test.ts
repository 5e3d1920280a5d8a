import { getIntrospectionQuery } from "graphql";
import { describe, expect, it } from "vitest";
import { COSTLY_QUERIES } from "../support/costly-queries.js";
import { useServer } from "../support/server.js";

describe("at the defaults", () => {
  const api = useServer();

  it.each(COSTLY_QUERIES)("refuses $what", async ({ query, variables, limit }) => {
    await expect(api.query(query, variables)).rejects.toMatchObject({
      code: "TOO_COSTLY",
      message: expect.stringMatching(limit),
    });
  });

  it("lets introspection and three levels of default pages pass", async () => {
    expect((await api.query(getIntrospectionQuery())).queryType.name).toBe("Query");
    const tree =
      "roots { nodes { id label children { nodes { id label children { nodes { id key label childCount } } } } } }";
    expect((await api.graph(await api.createGraph("id,label\n1,one"), tree)).roots.nodes).toHaveLength(1);
  });
});

describe("at low limits", () => {
  const api = useServer({
    TAXOGRAFT_MAX_MESSAGE_MB: "1",
    TAXOGRAFT_MAX_SUBSCRIPTIONS: "2",
    TAXOGRAFT_MAX_SOCKETS: "2",
    TAXOGRAFT_MAX_REQUESTS_PER_MINUTE: "5",
  });

  it("names the limit on a body and on a message", async () => {
    const query = `{ __typename } # ${"x".repeat(2 ** 20)}`;
    await expect(api.query(query)).rejects.toMatchObject({
      code: "TOO_LARGE",
      message: expect.stringContaining("1 MB"),
    });
    const socket = await api.socket();
    socket.start("big", query);
    expect(await socket.closed).toEqual({ code: 1009, reason: expect.stringContaining("1 MB") });
  });

  it("limits subscriptions and sockets, and frees the place of one that ends", async () => {
    const graph = await api.createGraph();
    const changes = `subscription { graphChanges(graph: "${graph}", afterRevision: 0) { revision } }`;
    const [socket, second, third] = [await api.socket(), await api.socket(), await api.socket()];
    expect(await third.closed).toEqual({ code: 1013, reason: expect.stringContaining("limit of 2 sockets") });
    for (const id of ["a", "b", "c"]) socket.start(id, changes);
    await expect
      .poll(() => socket.messages)
      .toMatchObject([{ id: "c", payload: [{ message: expect.stringContaining("limit of 2") }] }]);

    socket.send(JSON.stringify({ type: "complete", id: "a" }));
    await expect.poll(async () => (await api.http.get("/metrics")).text).toContain("taxograft_socket_operations 1");
    socket.start("d", changes);
    await api.commit("createConcept", { graph, label: "toys" });
    await expect.poll(() => socket.messages.map(({ id }) => id).sort()).toEqual(["b", "c", "d"]);
    for (const open of [socket, second]) open.close();
  });

  it("limits each key's requests over both transports, and keyless use not at all", async () => {
    for (let count = 0; count < 10; count++) await api.query("{ __typename }");
    const admin = await api.createKey("root", "ADMIN");
    const busy = await admin.createKey("busy", "READER");
    const socket = await busy.socket();
    for (let count = 0; count < 4; count++) await busy.query("{ __typename }");
    const { body, headers } = await busy.http
      .post("/graphql")
      .set(busy.headers)
      .send({ query: "{ __typename }" })
      .expect(429);
    expect(body.errors[0].message).toContain("5 requests a minute");
    expect(Number(headers["retry-after"])).toBeGreaterThan(0);
    socket.start("late", "{ __typename }");
    await expect.poll(() => socket.messages).toMatchObject([{ payload: [{ extensions: { code: "RATE_LIMITED" } }] }]);
    expect(await admin.query("{ __typename }")).toBe("Query");
  });
});
