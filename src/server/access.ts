import type { IncomingHttpHeaders } from "node:http";
import { unescape } from "node:querystring";
import type { RequestHandler } from "express";
import { quoted, Refusal } from "../common/refusal.js";
import { checkedText } from "../common/text.js";

const LOOPBACK = /^(localhost|127\.0\.0\.1|\[::1\])(:\d+)?$/i;
const ACTOR_HEADER = "taxograft-actor";
const MAX_ACTOR_LENGTH = 200;

/** Keeps other sites' pages out: they can make a browser send requests to loopback, or point their own name at it. */
export function foreignRequest({ host = "", origin }: IncomingHttpHeaders): Refusal | undefined {
  if (!LOOPBACK.test(host))
    return new Refusal("FORBIDDEN", `This server answers as localhost, not as ${quoted(host)}.`);
  if (origin !== undefined && !LOOPBACK.test(origin.replace(/^https?:\/\//, ""))) {
    return new Refusal("FORBIDDEN", `Pages from ${quoted(origin)} may not use this server.`);
  }
  return undefined;
}

/** Lets pages on any local port call the server, as a frontend's development server must. */
export const localPagesOnly: RequestHandler = (request, response, next) => {
  const refusal = foreignRequest(request.headers);
  if (refusal) throw refusal;
  const { origin } = request.headers;
  response.vary("Origin");
  if (origin) {
    response.set({
      "access-control-allow-origin": origin,
      "access-control-allow-headers": request.get("access-control-request-headers") ?? "content-type",
    });
  }
  if (request.method === "OPTIONS") response.sendStatus(204);
  else next();
};

/** Who the client says it is, for the history. Percent-encoded, because headers are not Unicode. */
export function actorOf(headers: IncomingHttpHeaders): string | null {
  const given = headers[ACTOR_HEADER];
  if (typeof given !== "string" || given === "") return null;
  return checkedText(unescape(given), `${ACTOR_HEADER} header`, MAX_ACTOR_LENGTH);
}
