import type { IncomingMessage, Server } from "node:http";
import type { GraphQLError, GraphQLFormattedError } from "graphql";
import { useServer } from "graphql-ws/use/ws";
import { WebSocketServer } from "ws";
import { createContext } from "../resolvers/context.js";
import { schema } from "../resolvers/executable-schema.js";
import type { Services } from "../suggestions/services.js";
import { actorOf, foreignRequest } from "./access.js";
import { formatGraphQLError } from "./errors.js";
import { MAX_MESSAGE_BYTES } from "./graphql-http.js";
import type { Teardown } from "./teardown.js";

type Session = {
  /** By operation id: aborts when the client ends that operation, or leaves. */
  operations?: Map<string, AbortController>;
};

function format(errors: readonly GraphQLError[]): GraphQLFormattedError[] {
  return errors.map((error) => formatGraphQLError(error.toJSON(), error));
}

export function graphqlOverWebSocket(server: Server, services: Services, teardown: Teardown): void {
  const sockets = new WebSocketServer({
    server,
    path: "/graphql",
    maxPayload: MAX_MESSAGE_BYTES,
    verifyClient: ({ req }: { req: IncomingMessage }) => !foreignRequest(req.headers),
  });
  const transport = useServer<Record<string, unknown>, Session>(
    {
      schema,
      context({ extra }, id) {
        const ended = new AbortController();
        (extra.operations ??= new Map()).set(id, ended);
        return createContext(services, actorOf(extra.request.headers), ended.signal);
      },
      onNext: (_session, _id, _request, _args, { data, errors }) => errors && { data, errors: format(errors) },
      onError: (_session, _id, _request, errors) => format(errors),
      onComplete({ extra }, id) {
        extra.operations?.get(id)?.abort();
        extra.operations?.delete(id);
      },
      onClose: ({ extra }) => extra.operations?.forEach((ended) => ended.abort()),
    },
    sockets,
  );
  teardown.add(async () => {
    const disposed = transport.dispose();
    // A client that does not answer the closing handshake would hold the shutdown for half a minute.
    const timer = setTimeout(() => sockets.clients.forEach((socket) => socket.terminate()), 1000);
    await disposed;
    clearTimeout(timer);
  });
}
