import { ApolloServer } from "@apollo/server";
import {
  ApolloServerPluginCacheControlDisabled,
  ApolloServerPluginLandingPageDisabled,
} from "@apollo/server/plugin/disabled";
import { expressMiddleware } from "@as-integrations/express5";
import { json, Router } from "express";
import { type Context, createContext } from "../resolvers/context.js";
import { schema } from "../resolvers/executable-schema.js";
import type { Services } from "../suggestions/services.js";
import { actorOf } from "./access.js";
import { formatGraphQLError } from "./errors.js";
import type { Teardown } from "./teardown.js";

export const MAX_MESSAGE_BYTES = 8 << 20;

export async function graphqlOverHttp(services: Services, teardown: Teardown): Promise<Router> {
  const apollo = new ApolloServer<Context>({
    schema,
    introspection: true,
    includeStacktraceInErrorResponses: false,
    stopOnTerminationSignals: false,
    formatError: formatGraphQLError,
    plugins: [ApolloServerPluginLandingPageDisabled(), ApolloServerPluginCacheControlDisabled()],
  });
  await apollo.start();
  teardown.add(() => apollo.stop());

  return Router().all("/graphql", json({ limit: MAX_MESSAGE_BYTES }), (request, response, next) => {
    const gone = new AbortController();
    response.on("close", () => response.writableFinished || gone.abort());
    const context = createContext(services, actorOf(request.headers), gone.signal);
    request.body ??= {}; // so that Apollo, not its Express adapter, explains a missing body
    return expressMiddleware(apollo, { context: () => Promise.resolve(context) })(request, response, next);
  });
}
