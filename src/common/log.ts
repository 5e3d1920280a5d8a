import { randomUUID } from "node:crypto";
import { destination, pino } from "pino";
import { messageOf } from "./refusal.js";

const STANDARD_ERROR = 2;
/** As Postgres (53100) and the operating system say it. */
const DISK_FULL = /\b(53100|ENOSPC)\b|No space left on device/;

/** JSON lines on standard error. Standard output is for what a command prints. */
export const log = pino(
  { level: "warn", formatters: { level: (level) => ({ level }) } },
  destination({ dest: STANDARD_ERROR, sync: true }),
);

const faultIds = new WeakMap<Error, string>();

/** One failed batch fails every field that waited for it, and is logged once. */
function logFault(error: unknown): string {
  const known = error instanceof Error && faultIds.get(error);
  if (known) return known;
  const faultId = randomUUID();
  if (error instanceof Error) faultIds.set(error, faultId);
  log.error({ err: error, faultId }, "internal error");
  return faultId;
}

/** Logs a fault, and returns what a user may be told about it. */
export function maskFault(error: unknown): string {
  const what = DISK_FULL.test(messageOf(error)) ? "The server's disk is full" : "Internal error";
  return `${what}. The server's log has the details under ${logFault(error)}.`;
}
