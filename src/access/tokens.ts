// Signing in through the user's own OpenID Connect provider: its JWTs stand in for keys.
import { createRemoteJWKSet, errors, type JWTPayload, jwtVerify, type JWTVerifyGetKey } from "jose";
import { z } from "zod";
import { messageOf, quoted, Refusal } from "../common/refusal.js";
import { isStorable } from "../common/text.js";
import type { Role } from "../db/database.js";
import { type Identity, ROLES } from "./permissions.js";

/** Starts the name of whoever signs in with a token. No API key's name may start with it. */
export const SUBJECT_PREFIX = "oidc:";
const TIMEOUT_MS = 5000;
/** An unknown signing key makes us fetch the issuer's keys again, but no more often than this. */
const KEY_REFRESH_MS = 2000;
const CLOCK_TOLERANCE_SECONDS = 2;
/** The errors of jose that are faults of the issuer, or of the network. */
const ISSUER_FAULTS = ["ERR_JOSE_GENERIC", "ERR_JWKS_TIMEOUT", "ERR_JWKS_INVALID"];

export interface OidcSettings {
  issuer: string;
  audience: string;
  /** Its name, or a path such as `realm_access.roles`. */
  roleClaim: string;
  /** By a value of that claim: the role that it gives. */
  roles: Map<string, Role>;
}

const Discovery = z.object({ issuer: z.string(), jwks_uri: z.url() });

/** A JWT is a header, a payload and a signature, with dots between them. */
export function isToken(secret: string): boolean {
  return secret.split(".").length === 3;
}

export class Tokens {
  #signingKeys: Promise<JWTVerifyGetKey> | undefined;

  constructor(private readonly settings: OidcSettings) {}

  async identify(token: string): Promise<Identity> {
    const claims = await this.#verified(token);
    const { sub: subject, iat: issuedAtSeconds = 0 } = claims;
    if (typeof subject !== "string" || !isStorable(subject))
      throw new Refusal("UNAUTHENTICATED", "The token has no subject.");
    const { roleClaim, roles } = this.settings;
    const held = valuesOf(claims, roleClaim).map((value) => roles.get(value));
    const role = ROLES.findLast((known) => held.includes(known));
    if (!role) throw new Refusal("FORBIDDEN", `The token's claim ${quoted(roleClaim)} gives it no role here.`);
    return { name: SUBJECT_PREFIX + subject, role, graph: null, createdAt: new Date(1000 * issuedAtSeconds) };
  }

  async #verified(token: string): Promise<JWTPayload> {
    const { issuer, audience } = this.settings;
    const rules = { issuer, audience, requiredClaims: ["exp", "sub"], clockTolerance: CLOCK_TOLERANCE_SECONDS };
    try {
      this.#signingKeys ??= this.#discover();
      const { payload } = await jwtVerify(token, await this.#signingKeys, rules);
      return payload;
    } catch (error) {
      if (error instanceof errors.JWTExpired) throw new Refusal("UNAUTHENTICATED", "The token has expired.");
      if (isFaultOfToken(error)) throw new Refusal("UNAUTHENTICATED", `The token is not valid: ${messageOf(error)}.`);
      throw new Refusal("BUSY", `The keys of the issuer ${issuer} cannot be read: ${messageOf(error)}.`);
    }
  }

  async #discover(): Promise<JWTVerifyGetKey> {
    const { issuer } = this.settings;
    try {
      const address = `${issuer.replace(/\/$/, "")}/.well-known/openid-configuration`;
      const response = await fetch(address, { signal: AbortSignal.timeout(TIMEOUT_MS) });
      const discovery = Discovery.safeParse(await response.json()).data;
      if (discovery?.issuer !== issuer) throw new Error(`${address} does not describe that issuer`);
      return createRemoteJWKSet(new URL(discovery.jwks_uri), {
        timeoutDuration: TIMEOUT_MS,
        cooldownDuration: KEY_REFRESH_MS,
      });
    } catch (error) {
      this.#signingKeys = undefined;
      throw error;
    }
  }
}

function isFaultOfToken(error: unknown): boolean {
  return error instanceof errors.JOSEError && !ISSUER_FAULTS.includes(error.code);
}

/** A claim holds a list, or one text of words, as `scope` does. Its own name may have dots in it, as a URL has. */
function valuesOf(claims: JWTPayload, name: string): string[] {
  const nested = name
    .split(".")
    .reduce<unknown>((value, part) => (value as Record<string, unknown> | undefined)?.[part], claims);
  const claim = claims[name] ?? nested;
  if (typeof claim === "string") return [claim, ...claim.split(" ")];
  return Array.isArray(claim) ? claim.filter((value) => typeof value === "string") : [];
}
