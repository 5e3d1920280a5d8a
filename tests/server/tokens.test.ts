import { once } from "node:events";
import express from "express";
import { exportJWK, generateKeyPair, SignJWT, UnsecuredJWT } from "jose";
import { afterAll, expect, it } from "vitest";
import { useServer } from "../support/server.js";

const AUDIENCE = "taxograft";
let publishedKeys = [];

const provider = express()
  .get("/.well-known/openid-configuration", (_, response) => response.json({ issuer, jwks_uri: `${issuer}/keys` }))
  .get("/keys", (_, response) => response.json({ keys: publishedKeys.map(({ jwk }) => jwk) }))
  .listen(0, "127.0.0.1");
await once(provider, "listening");
afterAll(() => void provider.close());
const issuer = `http://127.0.0.1:${provider.address().port}`;

async function signingKey(kid) {
  const { privateKey, publicKey } = await generateKeyPair("ES256");
  return { privateKey, jwk: { ...(await exportJWK(publicKey)), kid } };
}
const firstKey = await signingKey("first");
publishedKeys = [firstKey];

const api = useServer({
  TAXOGRAFT_OIDC_ISSUER: issuer,
  TAXOGRAFT_OIDC_AUDIENCE: AUDIENCE,
  TAXOGRAFT_OIDC_ROLE_CLAIM: "realm.groups",
  TAXOGRAFT_OIDC_ROLES: "taxonomists=editor, staff=reader",
});

const inSeconds = (seconds) => Math.floor(Date.now() / 1000) + seconds;
const claimsWith = (claims) => ({
  iss: issuer,
  aud: AUDIENCE,
  sub: "user-7",
  exp: inSeconds(600),
  realm: { groups: ["staff", "taxonomists"] },
  ...claims,
});

async function signedIn(claims, { privateKey, jwk } = publishedKeys[0]) {
  const token = new SignJWT(claimsWith(claims)).setProtectedHeader({ alg: "ES256", kid: jwk.kid });
  return api.withKey(await token.sign(privateKey));
}

const roleOf = async (client) => (await client.query("{ currentApiKey { role } }")).role;

it("maps a claim to the highest role that it gives, and records the subject on a change", async () => {
  const editor = await signedIn();
  const graph = await editor.createGraph();
  const { change } = await editor
    .as("Somebody else")
    .commit("createConcept", { graph, label: "Tea" }, "change { apiKey }");
  expect(change).toEqual({ apiKey: "oidc:user-7" });
  const reader = await signedIn({ realm: { groups: "staff" } });
  await expect(reader.commit("createConcept", { graph, label: "Coffee" })).rejects.toMatchObject({ code: "FORBIDDEN" });
  expect(await reader.graph(graph, "conceptCount")).toEqual({ conceptCount: 1 });
});

it.each([
  ["has expired", () => signedIn({ exp: inSeconds(-60) }), /expired/],
  ["never expires", () => signedIn({ exp: undefined }), /"exp"/],
  ["is for another audience", () => signedIn({ aud: "payroll" }), /"aud"/],
  ["is from another issuer", () => signedIn({ iss: `${issuer}/other` }), /"iss"/],
  ["is signed by another key", async () => signedIn({}, await signingKey("first")), /signature/],
  ["is not signed", () => api.withKey(new UnsecuredJWT(claimsWith()).encode()), /not valid/],
  ["is missing", () => api, /needs an API key/],
])("refuses a token that %s", async (_, client, message) => {
  await expect(roleOf(await client())).rejects.toMatchObject({
    code: "UNAUTHENTICATED",
    message: expect.stringMatching(message),
  });
});

it("refuses a token whose claim gives no role, even one that is named like a role", async () => {
  await expect(roleOf(await signedIn({ realm: { groups: ["admin"] } }))).rejects.toMatchObject({ code: "FORBIDDEN" });
});

it("closes an open socket when its token expires, and sends it nothing later", async () => {
  const editor = await signedIn();
  const graph = await editor.createGraph();
  const socket = await (await signedIn({ exp: inSeconds(1) })).socket();
  socket.start("1", `subscription { graphChanges(graph: "${graph}", afterRevision: 0) { revision } }`);
  expect(await socket.closed).toEqual({ code: 4403, reason: "The token has expired." });
  await editor.commit("createConcept", { graph, label: "Tea" });
  expect(socket.messages.filter(({ type }) => type === "next")).toEqual([]);
});

it("follows the issuer to a new key, and then refuses the old one", async () => {
  publishedKeys = [await signingKey("second")];
  const renewed = await signedIn();
  await expect.poll(() => roleOf(renewed), { interval: 500 }).toBe("EDITOR");
  await expect(roleOf(await signedIn({}, firstKey))).rejects.toMatchObject({ code: "UNAUTHENTICATED" });
});
