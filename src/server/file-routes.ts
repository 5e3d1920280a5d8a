import { pipeline } from "node:stream/promises";
import { type Request, type RequestHandler, type Response, Router } from "express";
import { requireRole, requireScope } from "../access/permissions.js";
import { globalId } from "../common/global-id.js";
import { Refusal } from "../common/refusal.js";
import type { Role } from "../db/database.js";
import { classifySheet } from "../files/classify-sheet.js";
import { exportGraph } from "../files/exports.js";
import { importOptions } from "../files/import-options.js";
import { requestImport } from "../files/imports.js";
import { Parsers } from "../files/parsing/parsers.js";
import type { Visitor } from "../resolvers/request/context.js";
import type { Services } from "../suggestions/services.js";
import type { Site } from "./site.js";

const MAX_UPLOAD_MB = { archive: 2048, items: 64, other: 256 };
/** Each holds a database connection for as long as its client takes. */
const MAX_TRANSFERS = 10;
/** The public must not be able to take every place from the editors. */
const MAX_TRANSFERS_FOR_VIEWERS = 6;
/** A transfer that has been silent for so long is cut off. */
const STALLED_MS = 120_000;
/** Proxies refuse a long header. */
const MAX_HEADER_WARNINGS = 3;

export function fileRoutes({ services, gate, config, teardown }: Site): Router {
  const parsers = new Parsers(config.limits.parserMegabytes);
  teardown.add(() => parsers.stop());
  let transfers = 0;
  const transfer =
    (role: Role, action: string, handle: Transfer): RequestHandler<{ key: string }> =>
    async (request, response) => {
      const visitor = await gate.admitOverHttp(request, response);
      requireRole(visitor.principal, role, action);
      requireScope(visitor.principal, request.params.key);
      const limit = visitor.principal?.role === "VIEWER" ? MAX_TRANSFERS_FOR_VIEWERS : MAX_TRANSFERS;
      if (transfers >= limit)
        throw new Refusal("BUSY", `The server is at its limit of ${limit} uploads and exports at once.`);
      transfers++;
      response.setTimeout(STALLED_MS);
      await handle({ ...services, ...visitor, parsers }, request, response).finally(() => transfers--);
    };
  return Router()
    .post("/graphs/:key/imports", transfer("EDITOR", "Importing", receiveImport))
    .post("/graphs/:key/classifications", transfer("EDITOR", "Classifying a sheet", sendClassified))
    .get("/graphs/:key/export", transfer("VIEWER", "Exporting", sendExport));
}

type Transfer = (
  caller: Services & Visitor & { parsers: Parsers },
  request: Request<{ key: string }>,
  response: Response,
) => Promise<void>;

const receiveImport: Transfer = async (caller, request, response) => {
  refuseForm(request);
  const options = importOptions(request.query);
  const body = limitedBody(request, MAX_UPLOAD_MB[options.kind === "archive" ? "archive" : "other"]);
  const job = await requestImport(caller, request.params.key, options, body);
  response.status(202).json({ jobId: globalId("Job", job.id) });
};

const sendExport: Transfer = (caller, request, response) =>
  exportGraph(caller, request.params.key, request.query, ({ name, type }) =>
    response.attachment(name).type(type).set("x-content-type-options", "nosniff"),
  );

const sendClassified: Transfer = async (caller, request, response) => {
  refuseForm(request);
  const abandoned = new AbortController();
  response.once("close", () => abandoned.abort());
  const body = limitedBody(request, MAX_UPLOAD_MB.items);
  const asker = { ...caller, signal: abandoned.signal };
  const { filename, warnings, pieces } = await classifySheet(asker, request.params.key, request.query, body);
  // An untrained classifier encodes the whole taxonomy first. Until its first rows are ready, a refusal can be answered.
  response.setTimeout(0);
  const first = await pieces.next();
  response.setTimeout(STALLED_MS);
  response.attachment(filename).type("text/csv").set("x-content-type-options", "nosniff");
  response.set("taxograft-warnings", encodeURIComponent(JSON.stringify(warnings.slice(0, MAX_HEADER_WARNINGS))));
  response.write(first.value);
  await pipeline(pieces, response);
};

function refuseForm(request: Request): void {
  if (request.is("multipart"))
    throw new Refusal("INVALID", "Send the file itself as the body, not a form: with curl, use --data-binary.");
}

async function* limitedBody(request: Request, megabytes: number): AsyncGenerator<Uint8Array> {
  const check = (bytes: number): void => {
    if (bytes > megabytes * 2 ** 20) throw new Refusal("TOO_LARGE", `The file is past the limit of ${megabytes} MB.`);
  };
  check(Number(request.get("content-length")));
  let received = 0;
  // Left open on a refusal, so that the client can still be answered.
  for await (const chunk of request.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
    received += chunk.length;
    check(received);
    yield chunk;
  }
}
