import { ApolloServer, type ApolloServerPlugin, HeaderMap } from "@apollo/server";
import {
  ApolloServerPluginCacheControlDisabled,
  ApolloServerPluginInlineTraceDisabled,
  ApolloServerPluginLandingPageDisabled,
} from "@apollo/server/plugin/disabled";
import { expressMiddleware } from "@as-integrations/express5";
import compression from "compression";
import { json, type Request, type RequestHandler, Router } from "express";
import { GraphQLError, OperationTypeNode } from "graphql";
import { parseLanguage } from "../../common/languages.js";
import { log } from "../../common/log.js";
import { Refusal } from "../../common/refusal.js";
import { type Context, createContext } from "../../resolvers/request/context.js";
import { schema } from "../../resolvers/executable-schema.js";
import { refusalOfAnswer } from "./answer-size.js";
import { cacheHeaders } from "./caching.js";
import { CompiledQueries } from "./compiled-queries.js";
import type { Limits } from "../config.js";
import { checkDocumentSize } from "./document-size.js";
import { formatGraphQLError } from "../errors.js";
import { checkCost } from "./operation-cost.js";
import { repeatedQueries } from "./repeated-queries.js";
import type { Site } from "../site.js";

const GRAPHQL_RESPONSE = "application/graphql-response+json";
const MAX_LANGUAGES = 5;
const REQUEST_ERRORS = new Set(["GRAPHQL_PARSE_FAILED", "GRAPHQL_VALIDATION_FAILED", "BAD_USER_INPUT", "TOO_COSTLY"]);

export async function graphqlOverHttp({ services, gate, config, teardown }: Site): Promise<Router> {
  const compiled = new CompiledQueries();
  const apollo = new ApolloServer<Context>({
    schema,
    logger: log,
    introspection: true,
    includeStacktraceInErrorResponses: false,
    // A CDN needs plain GET requests. They cannot mutate, a POST must be JSON, and foreign origins are refused.
    csrfPrevention: false,
    stopOnTerminationSignals: false,
    formatError: formatGraphQLError,
    plugins: [
      ApolloServerPluginLandingPageDisabled(),
      ApolloServerPluginCacheControlDisabled(),
      ApolloServerPluginInlineTraceDisabled(),
      executionPlugin(compiled, config.limits),
    ],
  });
  await apollo.start();
  teardown.add(() => apollo.stop());

  const readBody = json({ limit: config.limits.messageBytes });
  const answer = expressMiddleware(apollo, { context: ({ res }) => Promise.resolve(res.locals.context as Context) });
  return Router().all(
    "/graphql",
    async (request, response, next) => {
      const gone = new AbortController();
      response.on("close", () => response.writableFinished || gone.abort());
      const visitor = await gate.admitOverHttp(request, response);
      const context = createContext(services, visitor, gone.signal, config.limits.answerBytes);
      if (config.acceptsLanguage) context.languages = acceptedLanguages(request);
      response.locals.context = context;
      if (request.method === "GET") response.vary("Accept, Accept-Encoding, Accept-Language");
      next();
    },
    compressionIfAccepted(),
    readBody,
    repeatedQueries(compiled, config.limits),
    (request, response, next) => {
      request.body ??= {}; // so that Apollo, not its Express adapter, explains a missing body
      checkDocumentSize(queryOf(request));
      return answer(request, response, next);
    },
  );
}

/** The middleware wraps every response that it sees, which is wasted on a client that names no encoding. */
function compressionIfAccepted(): RequestHandler {
  const compress = compression();
  return (request, response, next) => (request.headers["accept-encoding"] ? compress(request, response, next) : next());
}

/** Best first. The header `*` asks for the graph's own language. */
function acceptedLanguages(request: Request): string[] {
  const tags = request.acceptsLanguages().slice(0, MAX_LANGUAGES);
  return tags.flatMap((tag) => (tag === "*" ? [] : (parseLanguage(tag) ?? [])));
}

function queryOf(request: Request): string {
  const { query } = (request.method === "GET" ? request.query : request.body) as { query?: unknown };
  return typeof query === "string" ? query : "";
}

/** Checks each operation's cost and the size of its answer, and runs the queries that repeat as compiled code. */
function executionPlugin(compiled: CompiledQueries, limits: Limits): ApolloServerPlugin<Context> {
  return {
    requestDidStart() {
      let measure: ReturnType<typeof checkCost>;
      return Promise.resolve({
        didResolveOperation({ document, operation, request, contextValue }) {
          try {
            measure = operation && checkCost(document, operation, request.variables, limits);
            contextValue.budget = measure?.budget;
            return Promise.resolve();
          } catch (error) {
            const code = error instanceof Refusal ? error.code : "BAD_USER_INPUT";
            if (!(error instanceof Refusal || error instanceof GraphQLError)) throw error;
            throw new GraphQLError(error.message, { extensions: { code, http: { status: 400 } } });
          }
        },
        async responseForOperation({ document, operation, request, contextValue }) {
          if (!measure || operation.operation !== OperationTypeNode.QUERY) return null;
          const singleResult = await compiled.execute(
            { document, operation },
            measure,
            request.variables,
            contextValue,
          );
          return singleResult ? { http: { headers: new HeaderMap() }, body: { kind: "single", singleResult } } : null;
        },
        willSendResponse({ request, response: { http, body }, contextValue }) {
          if (body.kind === "single")
            body.singleResult = refusalOfAnswer(body.singleResult, limits) ?? body.singleResult;
          // GraphQL over HTTP: under plain JSON, a well-formed request gets a 200 whatever is wrong with its query.
          const code = body.kind === "single" && body.singleResult.errors?.[0].extensions?.code;
          const isPlainJson = !request.http?.headers.get("accept")?.includes(GRAPHQL_RESPONSE);
          if (isPlainJson && REQUEST_ERRORS.has(code as string)) http.status = 200;
          if (request.http?.method === "GET" && body.kind === "single")
            for (const [name, value] of cacheHeaders(body.singleResult, contextValue)) http.headers.set(name, value);
          return Promise.resolve();
        },
      });
    },
  };
}
