import type { Download } from "../ml/hub/hub.js";
import type { Config } from "./config.js";
import { webConsole } from "./console.js";
import { fileRoutes } from "./file-routes.js";
import { graphiql } from "./graphiql.js";
import { graphqlOverHttp } from "./graphql/graphql-http.js";
import { graphqlOverWebSocket } from "./graphql/graphql-websocket.js";
import { listen, type RunningServer } from "./listener.js";
import type { Teardown } from "./teardown.js";

/** Serves the API, the console and GraphiQL. It takes no jobs. */
export function startServer(
  config: Config,
  teardown: Teardown,
  onDownload?: (download: Download) => void,
): Promise<RunningServer> {
  return listen(config, teardown, onDownload, async (routes, server, site) => {
    routes.use(graphiql(), await graphqlOverHttp(site), fileRoutes(site), webConsole());
    graphqlOverWebSocket(server, "/graphql", site);
  });
}
