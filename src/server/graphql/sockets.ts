// The life of a WebSocket: who may open one, how large its messages are, and when it is given up.
import type { IncomingMessage, Server } from "node:http";
import type { Duplex } from "node:stream";
import { CloseCode, handleProtocols, type WebSocket as ProtocolSocket } from "graphql-ws";
import { WebSocket, WebSocketServer } from "ws";
import { maskFault } from "../../common/log.js";
import { foreignOrigin } from "../origins.js";
import type { Site } from "../site.js";

const PING_MS = 12_000;
const CLOSING_MS = 1000;
/** The most that a close frame can hold. */
const MAX_REASON_BYTES = 123;
// WebSocket close codes.
const GOING_AWAY = 1001;
const TOO_BIG = 1009;

export interface Socket extends ProtocolSocket {
  isOpen(): boolean;
}

/** Takes a new socket, and returns what is to be called once it has closed. */
type Open = (socket: Socket, request: IncomingMessage) => (code: number, reason: string) => Promise<void>;

export function acceptSockets(server: Server, path: string, { config }: Site, open: Open): void {
  const { messageBytes } = config.limits;
  const sockets = new WebSocketServer({
    noServer: true,
    path,
    maxPayload: messageBytes,
    handleProtocols,
    verifyClient({ req }, answer) {
      const refusal = foreignOrigin(req.headers, config.origins);
      answer(!refusal, 403);
    },
    WebSocket: class extends WebSocket {
      override close(code?: number, reason: string | Buffer = ""): void {
        const why =
          code === TOO_BIG ? `The message is past the limit of ${messageBytes / 2 ** 20} MB.` : reason.toString();
        const { read } = new TextEncoder().encodeInto(why, new Uint8Array(MAX_REASON_BYTES));
        super.close(code, why.slice(0, read));
      }
    },
  });

  const upgrade = (request: IncomingMessage, connection: Duplex, head: Buffer): void => {
    // An application that mounts the API may have sockets of its own, at other paths.
    if (!sockets.shouldHandle(request) && server.listenerCount("upgrade") > 1) return;
    sockets.handleUpgrade(request, connection, head, (socket) => sockets.emit("connection", socket, request));
  };
  server.on("upgrade", upgrade);

  sockets.on("connection", (socket, request) => {
    const closed = open(adapt(socket), request);
    // A client that has stopped reading answers no ping.
    let hasAnswered = true;
    const timer = setInterval(() => {
      if (hasAnswered) socket.ping();
      else socket.terminate();
      hasAnswered = false;
    }, PING_MS);
    socket
      .on("pong", () => (hasAnswered = true))
      .on("error", () => undefined) // the client's fault, and the socket closes with its code
      .on("close", (code, reason) => {
        clearInterval(timer);
        void closed(code, reason.toString());
      });
  });

  server.once("draining", () => {
    server.off("upgrade", upgrade);
    sockets.close();
    for (const socket of sockets.clients) socket.close(GOING_AWAY, "The server is stopping.");
    // A client that does not answer the closing handshake would hold the shutdown for half a minute.
    setTimeout(() => sockets.clients.forEach((socket) => socket.terminate()), CLOSING_MS).unref();
  });
}

function adapt(socket: WebSocket): Socket {
  const isOpen = (): boolean => socket.readyState === WebSocket.OPEN;
  return {
    protocol: socket.protocol,
    isOpen,
    close: (code, reason) => socket.close(code, reason),
    // Waits until the message has left, so a slow reader holds back its own subscriptions and nothing piles up.
    send: (message) => new Promise((resolve) => socket.send(message, () => resolve())),
    onMessage(handle) {
      socket.on("message", (message: Buffer) => {
        if (!isOpen()) return;
        handle(message.toString()).catch((error: unknown) =>
          socket.close(CloseCode.InternalServerError, maskFault(error)),
        );
      });
    },
  };
}
