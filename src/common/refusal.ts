export type RefusalCode =
  | "INVALID"
  | "NOT_FOUND"
  | "DUPLICATE"
  | "CYCLE"
  | "CONFLICT"
  | "STALE"
  | "MODEL_UNAVAILABLE"
  | "UNAUTHENTICATED"
  | "FORBIDDEN"
  | "TOO_LARGE"
  | "TOO_COSTLY"
  | "RATE_LIMITED"
  | "BUSY"
  | "UNREACHABLE";

const MAX_QUOTED_LENGTH = 80;
const SIGNS_OF_CONTROLS: Partial<Record<string, string>> = { "\n": "↵", "\r": "↵", "\r\n": "↵", "\t": "⇥" };

/** An expected failure, whose message is written for the user. Any other error is a fault, and is masked. */
export class Refusal extends Error {
  constructor(
    readonly code: RefusalCode,
    message: string,
    /** Path to the input field at fault. */
    readonly field?: readonly string[],
    /** Fields for a mutation's payload that help to recover, such as the concept as it is now. */
    readonly details?: object,
  ) {
    super(message);
  }

  /** The same refusal, about another input field. */
  at(...field: (string | number)[]): Refusal {
    return new Refusal(this.code, this.message, field.map(String), this.details);
  }
}

/** Returns a refusal instead of throwing it. Faults are still thrown. */
export async function orRefusal<T>(work: () => T | Promise<T>): Promise<T | Refusal> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof Refusal) return error;
    throw error;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The user's text as it appears inside a message: as it was typed, but on one line, and fit to be stored. */
export function quoted(text: string): string {
  const short = text.length > MAX_QUOTED_LENGTH ? `${text.slice(0, MAX_QUOTED_LENGTH - 1)}…` : text;
  return `"${short.toWellFormed().replaceAll(/\r\n|\p{Cc}/gu, (control) => SIGNS_OF_CONTROLS[control] ?? "�")}"`;
}
