import type { IncomingHttpHeaders, IncomingMessage, Server } from "node:http";
import {
  type ExecutionArgs,
  getOperationAST,
  GraphQLError,
  type GraphQLFormattedError,
  parse,
  validate,
} from "graphql";
import { CloseCode, makeServer, type Server as Protocol, type SubscribePayload } from "graphql-ws";
import { ANONYMOUS, needsKey } from "../../access/permissions.js";
import { groupBy } from "../../common/collections.js";
import { orRefusal, Refusal } from "../../common/refusal.js";
import { type Context, createContext } from "../../resolvers/request/context.js";
import { schema } from "../../resolvers/executable-schema.js";
import { refusalOfAnswer } from "./answer-size.js";
import { checkDocumentSize } from "./document-size.js";
import { formatGraphQLError } from "../errors.js";
import { checkCost } from "./operation-cost.js";
import type { Site } from "../site.js";
import { acceptSockets, type Socket } from "./sockets.js";

/** A WebSocket close code. */
const TRY_AGAIN_LATER = 1013;

interface Session {
  socket: Socket;
  headers: IncomingHttpHeaders;
  /** Its key's name, once it has been let in. */
  keyName?: string;
  /** By operation id: aborts when the client ends that operation, or leaves. */
  operations: Map<string, AbortController>;
}

export function graphqlOverWebSocket(server: Server, path: string, site: Site): void {
  const sessions = new Set<Session>();
  const protocol = speakGraphQL(sessions, site);
  acceptSockets(server, path, site, (socket, { headers }: IncomingMessage) =>
    protocol.opened(socket, { socket, headers, operations: new Map() }),
  );
  site.metrics.gauge("sockets", "Open WebSockets", () => sessions.size);
  site.metrics.gauge("socket_operations", "Subscriptions and other operations in progress on WebSockets", () =>
    [...sessions].reduce((total, { operations }) => total + operations.size, 0),
  );

  const stopping = new AbortController();
  const watching = closeRevoked(sessions, site, stopping.signal);
  site.teardown.add(() => {
    stopping.abort();
    return watching;
  });
}

function speakGraphQL(sessions: Set<Session>, site: Site): Protocol<Session> {
  const { gate, config } = site;
  const format = (errors: readonly GraphQLError[]): GraphQLFormattedError[] =>
    errors.map((error) => formatGraphQLError(error.toJSON(), error));
  return makeServer<Record<string, unknown>, Session>({
    async onConnect({ extra: session, connectionParams: given }) {
      // A browser cannot set a WebSocket's headers, so they may come with its first message.
      for (const [name, value] of Object.entries(given ?? {})) {
        if (/^(authorization|taxograft-actor)$/i.test(name) && typeof value === "string")
          session.headers = { ...session.headers, [name.toLowerCase()]: value };
      }
      const visitor = await orRefusal(() => gate.admit(session));
      if (visitor instanceof Refusal) return turnAway(session, visitor);
      session.keyName = visitor.principal?.name;
      const { socketsPerKey } = config.limits;
      if ([...sessions].filter(({ keyName }) => keyName === session.keyName).length >= socketsPerKey)
        return turnAway(session, new Refusal("BUSY", `The key is at its limit of ${socketsPerKey} sockets.`));
      if (session.socket.isOpen()) sessions.add(session);
      return true;
    },
    onSubscribe: ({ extra }, id, payload) =>
      prepare(extra, id, payload, site).catch((error: unknown) => [asGraphQLError(error)]),
    async onNext({ extra }, _id, _request, { contextValue }, { data, errors }) {
      // Nothing that happened after a revocation goes out, however late its notification comes.
      await closeUnlessStillAllowed([extra], site);
      (contextValue as Context).load.renewAllowance();
      const answer = errors ? { data, errors: format(errors) } : { data };
      return refusalOfAnswer(answer, config.limits) ?? answer;
    },
    onError({ extra }, id, _request, errors) {
      endOperation(extra, id);
      return format(errors);
    },
    onComplete: ({ extra }, id) => endOperation(extra, id),
    onClose({ extra }) {
      sessions.delete(extra);
      for (const id of extra.operations.keys()) endOperation(extra, id);
    },
  });
}

/** graphql-ws runs none of Apollo's steps, so the same checks are made here. */
async function prepare(
  { headers, operations }: Session,
  id: string,
  { query, operationName, variables }: SubscribePayload,
  { services, gate, config: { limits } }: Site,
): Promise<ExecutionArgs | readonly GraphQLError[]> {
  if (operations.size >= limits.operationsPerSocket)
    throw new Refusal("BUSY", `The socket is at its limit of ${limits.operationsPerSocket} subscriptions.`);
  const ended = new AbortController();
  operations.set(id, ended);
  const contextValue = createContext(services, await gate.admit({ headers }), ended.signal, limits.answerBytes);
  checkDocumentSize(query);
  const document = parse(query);
  const errors = validate(schema, document);
  if (errors.length > 0) return errors;
  const operation = getOperationAST(document, operationName);
  if (operation) contextValue.budget = checkCost(document, operation, variables, limits)?.budget;
  return { schema, document, operationName, variableValues: variables, contextValue };
}

function asGraphQLError(error: unknown): GraphQLError {
  return error instanceof GraphQLError ? error : new GraphQLError("", { originalError: error as Error });
}

function endOperation({ operations }: Session, id: string): void {
  operations.get(id)?.abort();
  operations.delete(id);
}

function turnAway({ socket }: Session, { code, message }: Refusal): false {
  void socket.close(code === "BUSY" || code === "RATE_LIMITED" ? TRY_AGAIN_LATER : CloseCode.Forbidden, message);
  return false;
}

/** Takes sessions with the same key. While the database or the issuer of tokens is away, they stay. */
async function closeUnlessStillAllowed(sessions: Session[], { gate }: Site): Promise<void> {
  const outcome = await gate.identify(sessions[0].headers).catch((error: unknown) => error);
  const refusal = outcome === ANONYMOUS ? needsKey() : outcome;
  if (refusal instanceof Refusal && refusal.code !== "BUSY") for (const session of sessions) turnAway(session, refusal);
}

async function closeRevoked(sessions: Set<Session>, site: Site, signal: AbortSignal): Promise<void> {
  for await (const _ of site.services.notifications.wakeUps("keys", signal)) {
    const byKey = groupBy(sessions, ({ headers }) => headers.authorization);
    for (const sessionsOfKey of byKey.values()) await closeUnlessStillAllowed(sessionsOfKey, site);
  }
}
