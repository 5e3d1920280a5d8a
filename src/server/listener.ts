// What a server and a worker have in common: a port with the health routes and the metrics.
import { once } from "node:events";
import { createServer, IncomingMessage, type Server, type ServerOptions, ServerResponse } from "node:http";
import { type AddressInfo, isIPv6 } from "node:net";
import express, { type Express, type Router } from "express";
import { hasKeys } from "../access/keys.js";
import { requireRole, requireScope } from "../access/permissions.js";
import { messageOf, Refusal } from "../common/refusal.js";
import { sql } from "../db/database.js";
import type { Download } from "../ml/hub/hub.js";
import type { Services } from "../suggestions/services.js";
import type { Config } from "./config.js";
import { httpErrors } from "./errors.js";
import { Gate } from "./gate.js";
import { Metrics } from "./metrics.js";
import { crossOrigin, isLoopback } from "./origins.js";
import { openServices } from "./services.js";
import type { Site } from "./site.js";
import type { Teardown } from "./teardown.js";

/** How long the requests under way may take to end, when the server stops. */
const DRAIN_MS = 10_000;
/** How often the connections that have gone idle are closed meanwhile. */
const SWEEP_MS = 100;
/** Long enough to upload the largest file. */
const REQUEST_TIMEOUT_MS = 3_600_000;
/** A proxy must be the one to close an idle connection, or it may reuse one that is closing. Google's wait ten minutes. */
const KEEP_ALIVE_MS = 620_000;

export interface RunningServer extends Site {
  url: string;
}

export async function listen(
  config: Config,
  teardown: Teardown,
  onDownload?: (download: Download) => void,
  mount?: (routes: Router, server: Server, site: Site) => Promise<void>,
): Promise<RunningServer> {
  let readyServices: Services | undefined = undefined;
  const metrics = new Metrics();
  const routes = express.Router();
  const app = express()
    .disable("x-powered-by")
    .disable("etag")
    .set("trust proxy", config.proxies)
    .get("/health/live", (_request, response) => response.json({ status: "live" }))
    .get("/health/ready", async (_request, response) => {
      const isReady = await readyServices?.readPool.rows(sql`SELECT 1`).then(Boolean, () => false);
      response.status(isReady ? 200 : 503).json({ status: isReady ? "ready" : "unavailable" });
    })
    .use(metrics.observe, crossOrigin(config.origins), routes)
    .use(({ method, path }) => {
      throw readyServices
        ? new Refusal("NOT_FOUND", `There is no route for ${method} ${path}.`)
        : new Refusal("BUSY", "The server is starting.");
    })
    .use(httpErrors);
  const timeouts = { requestTimeout: REQUEST_TIMEOUT_MS, keepAliveTimeout: KEEP_ALIVE_MS };
  const server = createServer({ ...timeouts, ...messageClassesOf(app) }, app);
  const bindOnce = async (): Promise<void> => {
    if (!server.listening) await bind(server, config);
  };
  teardown.add(() => close(server));

  // On loopback the port comes first: if it is taken, nothing has been started or written yet.
  if (isLoopback(config.host)) await bindOnce();
  const services = await openServices(config, teardown, onDownload);
  if (config.isOpen && !isLoopback(config.host) && !config.oidc && !(await hasKeys(services.readPool))) {
    const cause = `An open server listens on loopback only, not on ${config.host}.`;
    throw new Refusal("FORBIDDEN", `${cause} Unset TAXOGRAFT_OPEN, and it asks for keys.`);
  }
  await bindOnce();

  const site: Site = { config, services, gate: new Gate(services, config), metrics, teardown };
  metrics.watch(services);
  routes.get("/metrics", async (request, response, next) => {
    const { principal } = await site.gate.admitOverHttp(request, response);
    requireRole(principal, "READER", "Reading the metrics");
    requireScope(principal, null);
    await metrics.expose(request, response, next);
  });
  await mount?.(routes, server, site);
  readyServices = services;
  // Again here, so that requests end before the services that they use.
  teardown.add(() => close(server));
  return { ...site, url: urlOf(server.address() as AddressInfo) };
}

/**
 * Express gives each request and response a new prototype, which makes V8 slow in all code that touches them. Made by
 * these classes, they have that prototype from the start.
 */
function messageClassesOf(app: Express): ServerOptions {
  class Request extends IncomingMessage {}
  class Response<Incoming extends IncomingMessage> extends ServerResponse<Incoming> {}
  app.request = Object.setPrototypeOf(Request.prototype, app.request) as Express["request"];
  app.response = Object.setPrototypeOf(Response.prototype, app.response) as Express["response"];
  return { IncomingMessage: Request, ServerResponse: Response };
}

async function bind(server: Server, { host, port }: Config): Promise<void> {
  try {
    await once(server.listen(port, host), "listening");
  } catch (error) {
    const isTaken = (error as NodeJS.ErrnoException).code === "EADDRINUSE";
    const cause = isTaken ? "it is already in use. Set PORT to another" : messageOf(error);
    throw new Refusal("CONFLICT", `Cannot listen on port ${port}: ${cause}.`);
  }
}

export function urlOf({ address, port }: Pick<AddressInfo, "address" | "port">): string {
  // A server that listens on every address is reached on loopback.
  const host = { "0.0.0.0": "127.0.0.1", "::": "::1" }[address] ?? address;
  return `http://${isIPv6(host) ? `[${host}]` : host}:${port}`;
}

/** Takes no new requests, and lets those under way end. */
async function close(server: Server): Promise<void> {
  if (!server.listening) return;
  const closed = once(server.close(), "close");
  // An event of our own, on which the WebSockets close.
  server.emit("draining");
  const sweeper = setInterval(() => server.closeIdleConnections(), SWEEP_MS);
  const deadline = setTimeout(() => server.closeAllConnections(), DRAIN_MS);
  await closed;
  clearInterval(sweeper);
  clearTimeout(deadline);
}
