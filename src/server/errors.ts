import type { ErrorRequestHandler } from "express";
import { GraphQLError, type GraphQLFormattedError } from "graphql";
import { maskFault } from "../common/log.js";
import { Refusal, type RefusalCode } from "../common/refusal.js";

const HTTP_STATUS: Partial<Record<RefusalCode, number>> = {
  NOT_FOUND: 404,
  CONFLICT: 409,
  DUPLICATE: 409,
  UNAUTHENTICATED: 401,
  FORBIDDEN: 403,
  TOO_LARGE: 413,
  RATE_LIMITED: 429,
  BUSY: 503,
};

/** Refusals and GraphQL's own errors reach the client. Anything else is logged, and masked. */
export function formatGraphQLError(formatted: GraphQLFormattedError, error: unknown): GraphQLFormattedError {
  // With a path or with no message, an error only wraps its cause. Any other is GraphQL's own word on the request.
  const isWrapper = error instanceof GraphQLError && (error.path !== undefined || error.message === "");
  const cause = (isWrapper && error.originalError) || error;
  if (cause instanceof Refusal) {
    return { ...formatted, message: cause.message, extensions: { code: cause.code, field: cause.field } };
  }
  if (cause instanceof GraphQLError) return formatted;
  if (cause instanceof Error && cause.name === "AbortError") return { ...formatted, extensions: { code: "CANCELLED" } };
  return { ...formatted, message: maskFault(cause), extensions: { code: "INTERNAL_SERVER_ERROR" } };
}

/** Answers a plain HTTP route's failure in the shape of a GraphQL error, so that clients need one way to read them. */
export const httpErrors: ErrorRequestHandler = (error: unknown, _request, response, _next) => {
  const answer = (status: number, code: string, message: string): void => {
    if (response.headersSent) response.destroy();
    else response.status(status).json({ errors: [{ message, extensions: { code } }] });
  };
  // Express and its body parser give the faults of a request a status below 500.
  const { status = 500, message = "", limit } = error as { status?: number; message?: string; limit?: number };
  if (error instanceof Refusal) {
    if (error.code === "UNAUTHENTICATED") response.set("www-authenticate", "Bearer");
    if (error.details && "retryAfter" in error.details) response.set("retry-after", String(error.details.retryAfter));
    answer(HTTP_STATUS[error.code] ?? 400, error.code, message);
  } else if (status === 413 && limit) answer(413, "TOO_LARGE", `The body is past the limit of ${limit / 2 ** 20} MB.`);
  else if (status < 500) answer(status, "BAD_REQUEST", message);
  else answer(500, "INTERNAL_SERVER_ERROR", maskFault(error));
};
