import { Refusal, type RefusalCode } from "../../common/refusal.js";
import type { Download, Hub } from "../encoder/checkpoint.js";

export type Failure = { message: string; code?: RefusalCode; field?: readonly string[]; stack?: string };
export type Outcome = { value: unknown } | { failure: Failure };

// A process runs one task at a time, and a task makes one call at a time, so messages need no ids.
export type ToChild =
  { type: "run"; task: string; input: unknown; hub: Hub } | { type: "reply"; outcome: Outcome } | { type: "abort" };

export type FromChild =
  | { type: "call"; name: string; args: unknown[] }
  | { type: "download"; download: Download }
  | { type: "done"; outcome: Outcome };

export async function outcomeOf(work: () => Promise<unknown>): Promise<Outcome> {
  try {
    return { value: await work() };
  } catch (error) {
    if (error instanceof Refusal) return { failure: { message: error.message, code: error.code, field: error.field } };
    return {
      failure: error instanceof Error ? { message: error.message, stack: error.stack } : { message: String(error) },
    };
  }
}

export function valueOf(outcome: Outcome): unknown {
  if ("value" in outcome) return outcome.value;
  const { message, code, field, stack } = outcome.failure;
  throw code ? new Refusal(code, message, field) : Object.assign(new Error(message), { stack });
}
