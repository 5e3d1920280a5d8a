import { once } from "node:events";
import express from "express";
import { exportJWK, generateKeyPair, SignJWT, UnsecuredJWT } from "jose";
import { afterAll, expect, it, onTestFinished, vi } from "vitest";
import { Tokens } from "../../src/access/tokens.js";
import { readConfig } from "../../src/server/config.js";
import { useServer } from "../support/server.js";

const AUDIENCE = "taxograft";
let publishedKeys = [];
let isAway = false;

const provider = express()
  .use((_request, response, next) => (isAway ? response.sendStatus(503) : next()))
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

const tokenWith = (claims, { privateKey, jwk } = publishedKeys[0]) =>
  new SignJWT(claimsWith(claims)).setProtectedHeader({ alg: "ES256", kid: jwk.kid }).sign(privateKey);
const signedIn = async (claims, key) => api.withKey(await tokenWith(claims, key));

/** As a server that has just started with these settings. It gives a token's role, or the code of its refusal. */
function newServer(claim = "realm.groups", roles = "taxonomists=editor") {
  const { oidc } = readConfig({
    TAXOGRAFT_OIDC_ISSUER: issuer,
    TAXOGRAFT_OIDC_AUDIENCE: AUDIENCE,
    TAXOGRAFT_OIDC_ROLE_CLAIM: claim,
    TAXOGRAFT_OIDC_ROLES: roles,
  });
  const tokens = new Tokens(api.services.db, oidc);
  return async (claims, key) =>
    tokens.identify(await tokenWith(claims, key)).then(
      ({ role }) => role,
      ({ code }) => code,
    );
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

const LDAP = String.raw`staff=reader, CN=Admin,OU=Editor,DC=example,DC=com=viewer,cn=Tea\, Coffee,dc=com=editor,ops=admin`;

it.each([
  ["roles", "admin=admin", "payroll admin", "FORBIDDEN"],
  ["roles", "admin=admin", ["payroll admin"], "FORBIDDEN"],
  ["roles", "admin=admin,payroll admin=reader", "payroll admin", "READER"],
  ["scope", "admin=admin", "openid admin", "ADMIN"],
  ["scp", "admin=admin", "openid admin", "ADMIN"],
  ["groups", LDAP, ["cn=admin, ou=editor, dc=example, dc=com"], "VIEWER"],
  ["groups", LDAP, String.raw`CN=Tea\, Coffee,DC=com`, "EDITOR"],
  ["groups", LDAP, ["staff", "ops"], "ADMIN"],
  ["groups", LDAP, ["CN", "cn", "OU", "DC=com", "CN=Admin", "OPS"], "FORBIDDEN"],
])("reads the claim %s under %s: %j gives %s", async (claim, roles, value, role) => {
  expect(await newServer(claim, roles)({ [claim]: value })).toBe(role);
});

it.each(["CN=Ops,OU=Admin", "staff=raeder,ops=admin", "staff"])("does not start with the roles %s", (roles) => {
  expect(() => newServer("groups", roles)).toThrow("TAXOGRAFT_OIDC_ROLES is wrong");
});

it("takes Cognito's access and ID tokens, for its own client only", async () => {
  const roleFor = newServer("cognito:groups");
  const access = { aud: undefined, token_use: "access", client_id: AUDIENCE, "cognito:groups": ["taxonomists"] };
  expect(await roleFor(access)).toBe("EDITOR");
  expect(await roleFor({ ...access, token_use: "id", aud: AUDIENCE, client_id: undefined })).toBe("EDITOR");
  for (const other of [{ client_id: "payroll" }, { aud: "payroll" }, { token_use: undefined }])
    expect(await roleFor({ ...access, ...other })).toBe("UNAUTHENTICATED");
});

it("trusts the known keys through an outage and a restart, and drops a retired one afterwards", async () => {
  onTestFinished(() => void ([isAway, publishedKeys] = [false, [firstKey]]));
  const passAnHour = () => vi.spyOn(Date, "now").mockReturnValue(Date.now() + 3_600_000);
  const roleFor = newServer();
  const nextKey = await signingKey("next");
  expect(await roleFor()).toBe("EDITOR");

  isAway = true;
  passAnHour();
  for (const server of [roleFor, newServer()]) {
    expect(await server()).toBe("EDITOR");
    expect(await server({}, nextKey)).toBe("BUSY");
    expect(await server({}, await signingKey("first"))).toBe("UNAUTHENTICATED");
  }

  [isAway, publishedKeys] = [false, [nextKey]];
  passAnHour();
  expect(await roleFor({}, nextKey)).toBe("EDITOR");
  expect(await roleFor({}, firstKey)).toBe("UNAUTHENTICATED");

  publishedKeys = [firstKey];
  passAnHour();
  expect(await roleFor({}, nextKey)).toBe("UNAUTHENTICATED");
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
