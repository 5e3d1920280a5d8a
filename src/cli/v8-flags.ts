// These hold for the whole process, so only the command that owns it may set them.
import { setFlagsFromString } from "node:v8";

export function tuneForRequests(): void {
  // On few cores, the collector's helper threads wait behind Postgres, and the event loop waits for them.
  setFlagsFromString("--no-parallel-scavenge");
}

export function tuneForJobs(): void {
  // Left to itself, V8 lets a large import's heap grow to four times what it holds. Outside jobs too, this keeps
  // memory flat, for up to a tenth of the speed of reads.
  setFlagsFromString("--heap-growing-percent=30");
}
