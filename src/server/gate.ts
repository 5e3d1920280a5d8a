import type { IncomingHttpHeaders } from "node:http";
import { unescape } from "node:querystring";
import DataLoader from "dataloader";
import { RateLimiterMemory, type RateLimiterRes } from "rate-limiter-flexible";
import { hashOf, hasKeys, keyWithSecret, newSecret } from "../access/keys.js";
import type { Principal } from "../access/permissions.js";
import { quoted, Refusal } from "../common/refusal.js";
import { checkedText } from "../common/text.js";
import type { Reader } from "../db/reader.js";
import type { Visitor } from "../resolvers/context.js";
import type { Config } from "./config.js";
import { isLoopback } from "./origins.js";

const ACTOR_HEADER = "taxograft-actor";
const MAX_ACTOR_LENGTH = 200;

/** Decides who comes in, for every transport. Keys are read anew each time, so a revocation holds at once everywhere. */
export class Gate {
  /** Lets in commands that could open the database themselves. It lasts as long as the process. */
  readonly ownerSecret = newSecret();
  readonly #ownerHash = hashOf(this.ownerSecret);
  readonly #requests: RateLimiterMemory;
  /** Requests that arrive together share one question. */
  readonly #hasKeys = new DataLoader<"any", boolean>(
    async (askers) => Array<boolean>(askers.length).fill(await hasKeys(this.reader)),
    { cache: false, batchScheduleFn: setImmediate },
  );

  constructor(
    private readonly reader: Reader,
    private readonly config: Config,
  ) {
    this.#requests = new RateLimiterMemory({ points: config.limits.requestsPerMinute, duration: 60 });
  }

  /** Lets one request or operation in, and counts it. */
  async admit(headers: IncomingHttpHeaders): Promise<Visitor> {
    const principal = await this.identify(headers);
    if (principal) await this.#count(principal.name);
    const apiKey = principal?.name ?? null;
    return { principal, apiKey, actor: actorOf(headers) ?? apiKey };
  }

  async identify({ authorization = "", host = "" }: IncomingHttpHeaders): Promise<Principal> {
    const secret = /^Bearer +(\S+) *$/i.exec(authorization)?.[1];
    if (secret) {
      if (hashOf(secret) === this.#ownerHash) return null;
      const key = await keyWithSecret(this.reader, secret);
      if (key && !key.revokedAt) return key;
      throw new Refusal(
        "UNAUTHENTICATED",
        key ? `The key ${quoted(key.name)} has been revoked.` : "The key is unknown.",
      );
    }
    if (!isLoopback(this.config.host) || (await this.#hasKeys.load("any")))
      throw new Refusal("UNAUTHENTICATED", "This server needs an API key, sent as `Authorization: Bearer KEY`.");
    // Another site can point its own name at loopback, which would make its pages the same origin.
    if (!isLoopback(host))
      throw new Refusal("FORBIDDEN", `With no keys, this server answers as localhost, not as ${quoted(host)}.`);
    return null;
  }

  async #count(name: string): Promise<void> {
    await this.#requests.consume(name).catch((refused: unknown) => {
      const retryAfter = Math.ceil((refused as RateLimiterRes).msBeforeNext / 1000);
      const limit = `its limit of ${this.config.limits.requestsPerMinute} requests a minute`;
      const message = `The key ${quoted(name)} is past ${limit}. Try again in ${retryAfter} s.`;
      throw new Refusal("RATE_LIMITED", message, undefined, { retryAfter });
    });
  }
}

/** Who the client says it is, for the history. Percent-encoded, because headers are not Unicode. */
function actorOf(headers: IncomingHttpHeaders): string | null {
  const given = headers[ACTOR_HEADER];
  if (typeof given !== "string" || given === "") return null;
  return checkedText(unescape(given), `${ACTOR_HEADER} header`, MAX_ACTOR_LENGTH);
}
