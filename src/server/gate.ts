import type { IncomingHttpHeaders } from "node:http";
import { unescape } from "node:querystring";
import type { Request, Response } from "express";
import { RateLimiterMemory, type RateLimiterRes } from "rate-limiter-flexible";
import { HAS_KEYS, hashOf, keysWithHashes, newSecret } from "../access/keys.js";
import { ANONYMOUS, needsKey, type Principal } from "../access/permissions.js";
import { isToken, Tokens } from "../access/tokens.js";
import { quoted, Refusal } from "../common/refusal.js";
import { checkedText } from "../common/text.js";
import { sql } from "../db/database.js";
import { sharedRead } from "../db/shared-reads.js";
import type { Visitor } from "../resolvers/request/context.js";
import type { Services } from "../suggestions/services.js";
import type { Config } from "./config.js";
import { isLoopback } from "./origins.js";

const ACTOR_HEADER = "taxograft-actor";
const MAX_ACTOR_LENGTH = 200;
/** The headers that proxies, tunnels and CDNs add. */
const FORWARDING_HEADER = /^(via|forwarded|x-forwarded-.+|.+-(real|client|connecting)-ip)$/;

/** What decides the fate of a caller with no key. */
interface Openness {
  hasKeys: boolean;
  hasPublicGraphs: boolean;
}

/** Decides who comes in, for every transport. Keys are read anew each time, so a revocation holds at once everywhere. */
export class Gate {
  /** Lets in commands that could open the database themselves. It lasts as long as the process. */
  readonly commandSecret = newSecret();
  readonly #commandHash = hashOf(this.commandSecret);
  readonly #requestsOfKeys: RateLimiterMemory;
  readonly #requestsOfAddresses: RateLimiterMemory;
  readonly #tokens: Tokens | undefined;
  readonly #keyWithHash = sharedRead((hashes: string[]) => keysWithHashes(this.services.readPool, hashes));
  /** There is only one value to read, so its key means nothing. */
  readonly #openness = sharedRead(async () => {
    const [openness] = await this.services.readPool.rows<Openness>(sql`
      SELECT ${HAS_KEYS} AS has_keys, EXISTS (SELECT FROM graphs WHERE is_public) AS has_public_graphs`);
    return new Map([["now", openness]]);
  });

  constructor(
    private readonly services: Services,
    private readonly config: Config,
  ) {
    this.#requestsOfKeys = new RateLimiterMemory({ points: config.limits.requestsPerMinute, duration: 60 });
    this.#requestsOfAddresses = new RateLimiterMemory({ points: config.limits.publicRequestsPerMinute, duration: 60 });
    this.#tokens = config.oidc && new Tokens(services.db, config.oidc);
  }

  /** No cache may keep the answer, a refusal included, unless its route goes on to say otherwise. */
  admitOverHttp(request: Pick<Request, "headers" | "ip">, response: Response): Promise<Visitor> {
    response.setHeader("cache-control", "no-store").vary("Authorization");
    return this.admit(request);
  }

  /** Lets one request or operation in, and counts it. Only a request with an `ip` is let in as anonymous. */
  async admit(request: { headers: IncomingHttpHeaders; ip?: string }): Promise<Visitor> {
    const principal = await this.identify(request.headers);
    if (principal === ANONYMOUS) {
      if (!request.ip) throw needsKey();
      await countRequest(this.#requestsOfAddresses, request.ip, "This address");
    } else if (principal) await countRequest(this.#requestsOfKeys, principal.name, `The key ${quoted(principal.name)}`);
    const apiKey = principal?.name ?? null;
    return { principal, apiKey, actor: actorOf(request.headers) ?? apiKey };
  }

  async identify(headers: IncomingHttpHeaders): Promise<Principal> {
    const secret = /^Bearer +(\S+) *$/i.exec(headers.authorization ?? "")?.[1];
    if (secret) return this.#tokens && isToken(secret) ? this.#tokens.identify(secret) : this.#holderOf(secret);
    const { hasKeys, hasPublicGraphs } = (await this.#openness("now")) as Openness;
    if (!this.config.isOpen || hasKeys || this.#tokens || !isLoopback(this.config.host)) {
      if (hasPublicGraphs) return ANONYMOUS;
      throw needsKey();
    }
    requireLocalCaller(headers, this.config);
    return null;
  }

  async #holderOf(secret: string): Promise<Principal> {
    const hash = hashOf(secret);
    if (hash === this.#commandHash) return null;
    const key = await this.#keyWithHash(hash);
    if (key && !key.revokedAt) return key;
    throw new Refusal("UNAUTHENTICATED", key ? `The key ${quoted(key.name)} has been revoked.` : "The key is unknown.");
  }
}

function requireLocalCaller(headers: IncomingHttpHeaders, { proxies }: Config): void {
  // Through a proxy on this machine, the whole world comes from loopback.
  if (proxies > 0 || Object.keys(headers).some((name) => FORWARDING_HEADER.test(name)))
    throw new Refusal("FORBIDDEN", "This request came through a proxy, so it needs a key in spite of TAXOGRAFT_OPEN.");
  // Another site can point its own name at loopback, which would make its pages the same origin.
  const { host = "" } = headers;
  if (!isLoopback(host))
    throw new Refusal("FORBIDDEN", `With no keys, this server answers as localhost, not as ${quoted(host)}.`);
}

async function countRequest(requests: RateLimiterMemory, name: string, who: string): Promise<void> {
  await requests.consume(name).catch((refused: unknown) => {
    const retryAfter = Math.ceil((refused as RateLimiterRes).msBeforeNext / 1000);
    const message = `${who} is past its limit of ${requests.points} requests a minute. Try again in ${retryAfter} s.`;
    throw new Refusal("RATE_LIMITED", message, undefined, { retryAfter });
  });
}

/** Who the client says it is, for the history. Percent-encoded, because headers are not Unicode. */
function actorOf(headers: IncomingHttpHeaders): string | null {
  const given = headers[ACTOR_HEADER];
  if (typeof given !== "string" || given === "") return null;
  return checkedText(unescape(given), `${ACTOR_HEADER} header`, MAX_ACTOR_LENGTH);
}
