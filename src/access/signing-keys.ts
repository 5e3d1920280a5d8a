// The public keys of an OpenID Connect issuer. The last ones seen are stored, and serve while the issuer is away.
import { createLocalJWKSet, errors, type JSONWebKeySet, type JWTVerifyGetKey } from "jose";
import { z } from "zod";
import { log } from "../common/log.js";
import { messageOf, Refusal } from "../common/refusal.js";
import type { Database } from "../db/database.js";

const TIMEOUT_MS = 5000;
/** After this long the keys are fetched again, so that one which the issuer has retired stops working. */
const FRESH_MS = 600_000;
/** Neither an outage nor a token with an unknown key makes us ask more often than this. */
const COOLDOWN_MS = 2000;

const Discovery = z.object({ issuer: z.string(), jwks_uri: z.url() });

export class SigningKeys {
  #known: JWTVerifyGetKey | undefined;
  #askedAt = -Infinity;
  #asking: Promise<void> | undefined;
  /** Why the issuer did not answer when it was last asked. */
  #outage: string | undefined;

  constructor(
    private readonly db: Database,
    private readonly issuer: string,
  ) {}

  readonly find: JWTVerifyGetKey = async (header, token) => {
    // No request waits for an issuer that is known to be away.
    if (this.#known && this.#outage) this.#refresh().catch(() => undefined);
    else if (!this.#known || Date.now() - this.#askedAt > FRESH_MS) await this.#refresh();
    try {
      if (this.#known) return await this.#known(header, token);
    } catch (error) {
      if (!(error instanceof errors.JWKSNoMatchingKey)) throw error;
      await this.#refresh();
      if (this.#known && !this.#outage) return this.#known(header, token);
    }
    throw new Refusal("BUSY", `The keys of the issuer ${this.issuer} cannot be read: ${this.#outage}.`);
  };

  async #refresh(): Promise<void> {
    if (Date.now() - this.#askedAt < COOLDOWN_MS) return;
    await (this.#asking ??= this.#ask().finally(() => {
      this.#asking = undefined;
      this.#askedAt = Date.now();
    }));
  }

  async #ask(): Promise<void> {
    const name = `signing-keys ${this.issuer}`;
    let value: string;
    try {
      const keys = await keysOf(this.issuer);
      this.#known = createLocalJWKSet(keys);
      this.#outage = undefined;
      value = JSON.stringify(keys);
    } catch (error) {
      if (!this.#outage) log.warn({ err: error, issuer: this.issuer }, "the issuer's signing keys cannot be fetched");
      this.#outage = messageOf(error);
      const stored = await this.db.setting.findUnique({ where: { name } });
      if (stored) this.#known = createLocalJWKSet(JSON.parse(stored.value) as JSONWebKeySet);
      return;
    }
    await this.db.setting.upsert({ where: { name }, create: { name, value }, update: { value } });
  }
}

async function keysOf(issuer: string): Promise<JSONWebKeySet> {
  const address = `${issuer.replace(/\/$/, "")}/.well-known/openid-configuration`;
  const discovery = Discovery.safeParse(await fetchJson(address)).data;
  if (discovery?.issuer !== issuer) throw new Error(`${address} does not describe that issuer`);
  return (await fetchJson(discovery.jwks_uri, "manual")) as JSONWebKeySet;
}

async function fetchJson(address: string, redirect: "follow" | "manual" = "follow"): Promise<unknown> {
  const response = await fetch(address, { redirect, signal: AbortSignal.timeout(TIMEOUT_MS) });
  if (!response.ok) throw new Error(`${address} answers ${response.status}`);
  return response.json();
}
