// Whether the language model answers at all.
import { z } from "zod";
import { type ChatServer, NoReply } from "./chat-server.js";
import { chatOf } from "./prompt.js";

const PROBE = chatOf({
  instructions: 'This is a test of the connection. Reply with this JSON object and nothing else: {"ok": true}',
  question: { test: true },
  reply: z.object({ ok: z.boolean() }),
  read: (reply) => reply,
});

/** Always sends a request, which holds nothing of any graph. Undefined if a reply came. */
export async function whyNoReply(server: ChatServer, signal: AbortSignal): Promise<string | undefined> {
  try {
    await server.complete(PROBE, signal);
    return undefined;
  } catch (error) {
    if (error instanceof NoReply) return error.message;
    throw error;
  }
}
