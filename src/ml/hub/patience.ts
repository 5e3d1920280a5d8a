// How long to wait for a busy hub, and when to give up.
import { setTimeout as sleep } from "node:timers/promises";
import type { Response } from "undici";

const TOO_MANY_REQUESTS = 429;
const BUSY_STATUSES = [TOO_MANY_REQUESTS, 502, 503, 504];
const MAX_ATTEMPTS = 6;
const FIRST_WAIT_SECONDS = 0.5;
/** The hub counts requests in windows of five minutes. This outlasts two. */
const MAX_TOTAL_WAIT_SECONDS = 600;

/** The first answer that does not say that the hub is busy. Throws if none comes. */
export async function patiently(ask: () => Promise<Response>): Promise<Response> {
  for (let attempt = 1, waited = 0; ; attempt++) {
    const response = await ask();
    if (!BUSY_STATUSES.includes(response.status)) return response;
    await response.body?.cancel();
    if (attempt === MAX_ATTEMPTS) throw new Error(`HTTP ${response.status}, ${attempt} times in a row`);
    const seconds = secondsAskedFor(response) ?? FIRST_WAIT_SECONDS * 2 ** (attempt - 1);
    waited += seconds;
    if (waited > MAX_TOTAL_WAIT_SECONDS)
      throw new Error(`HTTP ${response.status}: try again in ${Math.ceil(seconds)} seconds`);
    await sleep(seconds * 1000);
  }
}

/** `Retry-After` goes before `RateLimit`, as the latter's standard says. */
function secondsAskedFor({ headers, status }: Response): number | undefined {
  const retryAfter = headers.get("retry-after") ?? "";
  const asked = Number(retryAfter) || (Date.parse(retryAfter) - Date.now()) / 1000;
  if (asked > 0) return asked;
  // Each is like `"resolvers";r=0;t=55`: the requests that remain, and the seconds until there are more.
  const quotas = (headers.get("ratelimit") ?? "").split(",");
  const spent = quotas.filter((quota) => /;\s*r=0\b/.test(quota));
  // The hub names its quota in every answer, so one that is not spent explains only a 429.
  const binding = spent.length === 0 && status === TOO_MANY_REQUESTS ? quotas : spent;
  return Math.max(0, ...binding.map((quota) => Number(/;\s*t=(\d+)/.exec(quota)?.[1] ?? 0))) || undefined;
}
