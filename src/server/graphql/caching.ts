import { createHash } from "node:crypto";
import type { FormattedExecutionResult } from "graphql";
import { ANONYMOUS } from "../../access/permissions.js";
import type { Context } from "../../resolvers/request/context.js";

/** What tells a browser or a CDN how long it may keep the answer to a GET request. Express turns a known tag into a 304. */
export function cacheHeaders(answer: FormattedExecutionResult, { principal, maxAge }: Context): [string, string][] {
  if (answer.errors) return [["cache-control", "no-store"]];
  const audience = principal === ANONYMOUS ? "public" : "private";
  const lifetime = maxAge > 0 && maxAge < Infinity ? `max-age=${maxAge}` : "no-cache";
  // The tag is weak because compression changes the bytes.
  const tag = createHash("sha256").update(JSON.stringify(answer.data)).digest("base64url");
  return [
    ["cache-control", `${audience}, ${lifetime}`],
    ["etag", `W/"${tag}"`],
  ];
}
