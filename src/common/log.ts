import { randomUUID } from "node:crypto";
import { destination, pino } from "pino";

/** JSON lines on standard error. Standard output is for what a command prints. */
export const log = pino(destination({ dest: 2, sync: true }));

/** Logs a fault, and returns what a user may be told about it. */
export function maskFault(error: unknown): string {
  const faultId = randomUUID();
  log.error({ err: error, faultId }, "internal error");
  return `Internal error. The server's log has the details under ${faultId}.`;
}
