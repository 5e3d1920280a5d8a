import { once } from "node:events";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import express from "express";
import { messageOf, Refusal } from "../common/refusal.js";
import type { Download } from "../ml/encoder/checkpoint.js";
import type { Services } from "../suggestions/services.js";
import { localPagesOnly } from "./access.js";
import type { Config } from "./config.js";
import { webConsole } from "./console.js";
import { httpErrors } from "./errors.js";
import { fileRoutes } from "./file-routes.js";
import { graphiql } from "./graphiql.js";
import { graphqlOverHttp } from "./graphql-http.js";
import { graphqlOverWebSocket } from "./graphql-websocket.js";
import { openServices } from "./services.js";
import type { Teardown } from "./teardown.js";

const HOST = "127.0.0.1";
const DRAIN_MS = 5000;

export interface RunningServer {
  url: string;
  services: Services;
}

export async function startServer(
  config: Config,
  teardown: Teardown,
  onDownload?: (download: Download) => void,
): Promise<RunningServer> {
  let isReady = (): Promise<boolean> => Promise.resolve(false);
  const api = express.Router();
  const app = express()
    .disable("x-powered-by")
    .disable("etag")
    .get("/health/live", (_request, response) => response.json({ status: "live" }))
    .get("/health/ready", async (_request, response) => {
      const ready = await isReady();
      response.status(ready ? 200 : 503).json({ status: ready ? "ready" : "unavailable" });
    })
    .use(localPagesOnly, api)
    .use((request, response) => {
      if (api.stack.length === 0)
        return response.status(503).json({ errors: [{ message: "The server is starting." }] });
      throw new Refusal("NOT_FOUND", `There is no route for ${request.method} ${request.path}.`);
    })
    .use(httpErrors);

  // The port comes first: if it is taken, nothing has been started or written yet.
  const server = await listen(createServer(app), config.port);
  teardown.add(() => server.listening && close(server));
  const services = await openServices(config, teardown, onDownload);
  api.use(webConsole(), graphiql(), await graphqlOverHttp(services, teardown), fileRoutes(services));
  // Again here, so that requests end before the services that they use.
  teardown.add(() => close(server));
  graphqlOverWebSocket(server, services, teardown);
  isReady = () => services.db.$queryRaw`SELECT 1`.then(Boolean, () => false);
  return { url: `http://${HOST}:${(server.address() as AddressInfo).port}`, services };
}

async function listen(server: Server, port: number): Promise<Server> {
  try {
    await once(server.listen(port, HOST), "listening");
    return server;
  } catch (error) {
    const cause = (error as NodeJS.ErrnoException).code === "EADDRINUSE" ? "it is already in use" : messageOf(error);
    throw new Refusal("CONFLICT", `Cannot listen on port ${port}: ${cause}. Set PORT to another.`);
  }
}

async function close(server: Server): Promise<void> {
  const timer = setTimeout(() => server.closeAllConnections(), DRAIN_MS);
  await once(server.close(), "close");
  clearTimeout(timer);
}
