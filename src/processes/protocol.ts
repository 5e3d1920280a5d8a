// What a parent and its `TaskProcess` say to each other.
// Not birpc, whose functions are fixed for a channel: here each task brings its own, and can be aborted.
import { Refusal, type RefusalCode } from "../common/refusal.js";

export type Failure = { message: string; code?: RefusalCode; field?: readonly string[]; stack?: string };
export type Outcome = { value: unknown } | { failure: Failure };

export type ToChild =
  | { type: "run"; taskId: number; request: unknown }
  | { type: "reply"; callId: number; outcome: Outcome }
  | { type: "abort"; taskId: number };

export type FromChild =
  | { type: "call"; taskId: number; callId: number; name: string; args: unknown[] }
  | { type: "done"; taskId: number; outcome: Outcome };

/** An error loses its class between processes, so a refusal travels as plain data. */
export function failureOf(error: unknown): Failure {
  if (error instanceof Refusal) return { message: error.message, code: error.code, field: error.field };
  return error instanceof Error ? { message: error.message, stack: error.stack } : { message: String(error) };
}

export async function outcomeOf(work: () => Promise<unknown>): Promise<Outcome> {
  try {
    return { value: await work() };
  } catch (error) {
    return { failure: failureOf(error) };
  }
}

export function valueOf(outcome: Outcome): unknown {
  if ("value" in outcome) return outcome.value;
  const { message, code, field, stack } = outcome.failure;
  throw code ? new Refusal(code, message, field) : Object.assign(new Error(message), { stack });
}
