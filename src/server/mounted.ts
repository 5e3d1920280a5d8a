// The API inside another application, which owns the port.
import type { Server } from "node:http";
import { Router } from "express";
import { readConfig } from "./config.js";
import { httpErrors } from "./errors.js";
import { fileRoutes } from "./file-routes.js";
import { Gate } from "./gate.js";
import { graphqlOverHttp } from "./graphql/graphql-http.js";
import { graphqlOverWebSocket } from "./graphql/graphql-websocket.js";
import { Metrics } from "./metrics.js";
import { crossOrigin } from "./origins.js";
import { openServices, work } from "./services.js";
import type { Site } from "./site.js";
import { Teardown } from "./teardown.js";

interface MountedApi {
  router: Router;
  acceptSockets(server: Server, path: string): void;
  close(): Promise<void>;
}

export async function mountApi(environment: NodeJS.ProcessEnv, takesJobs: boolean): Promise<MountedApi> {
  // Who can reach the application is not known here, so it counts as open to the world, and always asks for keys.
  const config = readConfig({ ...environment, TAXOGRAFT_HOST: "0.0.0.0", PORT: undefined });
  const teardown = new Teardown();
  try {
    const services = await openServices(config, teardown);
    if (takesJobs) await work(services, config, teardown);
    const site: Site = {
      config,
      services,
      gate: new Gate(services, config),
      metrics: new Metrics(),
      teardown,
    };
    return {
      router: Router()
        .use(["/graphql", "/graphs"], crossOrigin(config.origins))
        .use(await graphqlOverHttp(site), fileRoutes(site), httpErrors),
      acceptSockets(server, path) {
        graphqlOverWebSocket(server, path, { ...site, metrics: new Metrics() });
        teardown.add(() => server.emit("draining"));
      },
      close: () => teardown.run(),
    };
  } catch (error) {
    await teardown.run();
    throw error;
  }
}
