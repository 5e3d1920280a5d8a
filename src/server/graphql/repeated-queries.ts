import type { RequestHandler } from "express";
import { z } from "zod";
import type { Context } from "../../resolvers/request/context.js";
import { refusalOfAnswer } from "./answer-size.js";
import type { CompiledQueries } from "./compiled-queries.js";
import type { Limits } from "../config.js";
import { checkCost } from "./operation-cost.js";

/** Apollo's order of preference. */
const MEDIA_TYPES = ["application/json", "application/graphql-response+json"];

const PlainRequest = z.strictObject({
  query: z.string(),
  operationName: z.string().nullish(),
  variables: z.custom<Record<string, unknown>>((value) => value?.constructor === Object).nullish(),
  extensions: z.strictObject({ clientLibrary: z.unknown() }).partial().nullish(),
});

/**
 * Answers a POST of a query that is compiled already. Apollo's steps would take longer than a read from memory does.
 * Any other request, and any that is to be refused, goes on to Apollo.
 */
export function repeatedQueries(compiled: CompiledQueries, limits: Limits): RequestHandler {
  return async (request, response, next) => {
    const { data: body } = PlainRequest.safeParse(request.body);
    const query = body && request.method === "POST" ? compiled.known(body.query) : undefined;
    const type = request.headers.accept ? request.accepts(MEDIA_TYPES) : MEDIA_TYPES[0];
    if (!body || !query || !type) return next();
    if (body.operationName != null && body.operationName !== query.operation.name?.value) return next();

    const variables = body.variables ?? undefined;
    let measure;
    try {
      measure = checkCost(query.document, query.operation, variables, limits);
    } catch {
      return next();
    }
    const context = response.locals.context as Context;
    context.budget = measure?.budget;
    const answer = measure && (await compiled.execute(query, measure, variables, context));
    if (!answer) return next();
    response.setHeader("content-type", `${type}; charset=utf-8`);
    response.end(`${JSON.stringify(refusalOfAnswer(answer, limits) ?? answer)}\n`);
  };
}
