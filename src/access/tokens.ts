// Signing in through the user's own OpenID Connect provider: its JWTs stand in for keys.
import { errors, type JWTPayload, jwtVerify } from "jose";
import { messageOf, quoted, Refusal } from "../common/refusal.js";
import { isStorable } from "../common/text.js";
import type { Database, Role } from "../db/database.js";
import { comparableGroup } from "./group-names.js";
import { type Identity, ROLES } from "./permissions.js";
import { SigningKeys } from "./signing-keys.js";

/** Starts the name of whoever signs in with a token. No API key's name may start with it. */
export const SUBJECT_PREFIX = "oidc:";
const CLOCK_TOLERANCE_SECONDS = 2;
/** The claims that OAuth defines as words with spaces between them. In any other, a space is part of a name. */
const SCOPE_CLAIMS = ["scope", "scp"];

export interface OidcSettings {
  issuer: string;
  audience: string;
  /** Its name, or a path such as `realm_access.roles`. */
  roleClaim: string;
  /** By a value of that claim, as `comparableGroup` writes it: the role that it gives. */
  roles: Map<string, Role>;
}

/** A JWT is a header, a payload and a signature, with dots between them. */
export function isToken(secret: string): boolean {
  return secret.split(".").length === 3;
}

export class Tokens {
  readonly #signingKeys: SigningKeys;

  constructor(
    db: Database,
    private readonly settings: OidcSettings,
  ) {
    this.#signingKeys = new SigningKeys(db, settings.issuer);
  }

  async identify(token: string): Promise<Identity> {
    const claims = await this.#verified(token);
    const { sub: subject, iat: issuedAtSeconds = 0 } = claims;
    if (typeof subject !== "string" || !isStorable(subject))
      throw new Refusal("UNAUTHENTICATED", "The token has no subject.");
    const { audience, roleClaim, roles } = this.settings;
    if (!audiencesOf(claims).includes(audience))
      throw new Refusal("UNAUTHENTICATED", `The token is not valid: its "aud" claim is not ${quoted(audience)}.`);
    const held = valuesOf(claims, roleClaim).map((value) => roles.get(comparableGroup(value)));
    const role = ROLES.findLast((known) => held.includes(known));
    if (!role) throw new Refusal("FORBIDDEN", `The token's claim ${quoted(roleClaim)} gives it no role here.`);
    return { name: SUBJECT_PREFIX + subject, role, graph: null, createdAt: new Date(1000 * issuedAtSeconds) };
  }

  async #verified(token: string): Promise<JWTPayload> {
    const { issuer } = this.settings;
    const rules = { issuer, requiredClaims: ["exp", "sub"], clockTolerance: CLOCK_TOLERANCE_SECONDS };
    try {
      return (await jwtVerify(token, this.#signingKeys.find, rules)).payload;
    } catch (error) {
      if (error instanceof errors.JWTExpired) throw new Refusal("UNAUTHENTICATED", "The token has expired.");
      if (!(error instanceof errors.JOSEError)) throw error;
      throw new Refusal("UNAUTHENTICATED", `The token is not valid: ${messageOf(error)}.`);
    }
  }
}

/** An access token of Amazon Cognito has no audience, and names its client instead. */
function audiencesOf({ aud, token_use: use, client_id: client }: JWTPayload): unknown[] {
  return [aud ?? (use === "access" ? client : undefined)].flat();
}

/** A claim holds a list or one text. Its own name may have dots in it, as a URL has. */
function valuesOf(claims: JWTPayload, name: string): string[] {
  const nested = name
    .split(".")
    .reduce<unknown>((value, part) => (value as Record<string, unknown> | undefined)?.[part], claims);
  const values = [claims[name] ?? nested].flat().filter((value) => typeof value === "string");
  return SCOPE_CLAIMS.includes(name) ? values.flatMap((scopes) => scopes.split(" ")) : values;
}
