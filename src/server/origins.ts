import type { IncomingHttpHeaders } from "node:http";
import type { RequestHandler } from "express";
import { quoted, Refusal } from "../common/refusal.js";

const LOOPBACK = /^((localhost|127(\.\d{1,3}){3}|\[::1\])(:\d+)?|::1)$/i;

/** For a host's name or address, with or without a port. */
export function isLoopback(host: string): boolean {
  return LOOPBACK.test(host);
}

/** Another site's page can make a browser send requests here, WebSockets included. */
export function foreignOrigin(
  { host, origin }: IncomingHttpHeaders,
  allowed: string[] | undefined,
): Refusal | undefined {
  if (origin === undefined) return undefined;
  const originHost = origin.replace(/^https?:\/\//, "");
  if (originHost === host || (allowed ? allowed.includes(origin) : isLoopback(originHost))) return undefined;
  return new Refusal("FORBIDDEN", `Pages from ${quoted(origin)} may not use this server. See TAXOGRAFT_ORIGINS.`);
}

export function crossOrigin(allowed: string[] | undefined): RequestHandler {
  return (request, response, next) => {
    const refusal = foreignOrigin(request.headers, allowed);
    if (refusal) throw refusal;
    const { origin } = request.headers;
    response.setHeader("vary", "Origin");
    if (origin) {
      response.set({
        "access-control-allow-origin": origin,
        "access-control-allow-headers": request.get("access-control-request-headers") ?? "content-type",
        "access-control-expose-headers": "retry-after, content-disposition, taxograft-warnings",
        "access-control-max-age": "600",
      });
    }
    if (request.method === "OPTIONS") response.sendStatus(204);
    else next();
  };
}
