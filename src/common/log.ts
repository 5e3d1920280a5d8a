import { randomUUID } from "node:crypto";
import { destination, pino } from "pino";
import { messageOf } from "./refusal.js";

/** JSON lines on standard error. Standard output is for what a command prints. */
export const log = pino(
  { level: "warn", formatters: { level: (level) => ({ level }) } },
  destination({ dest: 2, sync: true }),
);

/** Logs a fault, and returns what a user may be told about it. */
export function maskFault(error: unknown): string {
  const faultId = randomUUID();
  log.error({ err: error, faultId }, "internal error");
  const what = /\b(53100|ENOSPC)\b|No space left on device/.test(messageOf(error))
    ? "The server's disk is full"
    : "Internal error";
  return `${what}. The server's log has the details under ${faultId}.`;
}
