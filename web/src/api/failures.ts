// The ways in which a request fails, in words that a person can act on.

/**
 * - `unanswered`: the connection failed. Trying again may work.
 * - `busy`: the server is overloaded or had a fault. Trying again may work.
 * - `key`: the API key is missing or not accepted.
 * - `refused`: the request itself is wrong, and would be refused again.
 */
type Reason = "unanswered" | "busy" | "key" | "refused";

export class RequestFailure extends Error {
  constructor(
    readonly reason: Reason,
    message: string,
  ) {
    super(message);
  }
}

export interface Payload {
  userErrors: { message: string }[];
}

/** More messages than this would bury the screen. */
const SHOWN_ERRORS = 3;

export function messagesOf({ userErrors }: Payload): string {
  const shown = userErrors.slice(0, SHOWN_ERRORS).map(({ message }) => message);
  const rest = userErrors.length - shown.length;
  if (rest > 0) shown.push(`And ${rest.toLocaleString()} more.`);
  return shown.join(" ");
}

/** A mutation's user errors, as one. Its payload has their codes, and whatever helps to recover. */
export class Refused<Result extends Payload = Payload> extends Error {
  constructor(readonly payload: Result) {
    super(messagesOf(payload));
  }
}

export const UNREACHABLE = "The server could not be reached. Check your connection, and try again.";

export function reasonOf(error: unknown): Reason | undefined {
  if (error instanceof Refused) return "refused";
  return error instanceof RequestFailure ? error.reason : undefined;
}

/** A browser says no more of a broken connection than "Failed to fetch". */
export async function overNetwork<T>(transfer: Promise<T>): Promise<T> {
  try {
    return await transfer;
  } catch (error) {
    throw error instanceof TypeError ? new RequestFailure("unanswered", UNREACHABLE) : error;
  }
}

const UNAUTHORIZED = 401;
const TOO_MANY_REQUESTS = 429;
const FIRST_SERVER_ERROR = 500;

export async function failureOf(response: Response): Promise<RequestFailure> {
  const { status } = response;
  const { errors } = (await response.json().catch(() => ({}))) as { errors?: { message: string }[] };
  const message = errors?.at(0)?.message;
  // The server explains each of its errors, so this one is from a proxy that could not reach it.
  if (!message && status >= FIRST_SERVER_ERROR) return new RequestFailure("unanswered", UNREACHABLE);
  return new RequestFailure(reasonForStatus(status), message ?? `The server answered with status ${status}.`);
}

function reasonForStatus(status: number): Reason {
  if (status === UNAUTHORIZED) return "key";
  if (status === TOO_MANY_REQUESTS || status >= FIRST_SERVER_ERROR) return "busy";
  return "refused";
}
