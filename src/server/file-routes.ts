import { type Request, Router } from "express";
import { globalId } from "../common/global-id.js";
import { Refusal } from "../common/refusal.js";
import { exportGraph } from "../files/exports.js";
import { importOptions } from "../files/import-options.js";
import { requestImport } from "../files/imports.js";
import type { Services } from "../suggestions/services.js";
import { actorOf } from "./access.js";

const MAX_UPLOAD_MB = { archive: 2048, other: 256 };
/** An export holds a database connection, so a client that stops reading is dropped. */
const STALLED_EXPORT_MS = 120_000;

export function fileRoutes(services: Services): Router {
  return Router()
    .post("/graphs/:key/imports", async (request, response) => {
      if (request.is("multipart")) {
        throw new Refusal("INVALID", "Send the file itself as the body, not a form: with curl, use --data-binary.");
      }
      const options = importOptions(request.query);
      const body = limitedBody(request, MAX_UPLOAD_MB[options.kind === "archive" ? "archive" : "other"]);
      const job = await requestImport(
        { ...services, actor: actorOf(request.headers) },
        request.params.key,
        options,
        body,
      );
      response.status(202).json({ jobId: globalId("Job", job.id) });
    })
    .get("/graphs/:key/export", async (request, response) => {
      const { format = "csv" } = request.query;
      await exportGraph(services, request.params.key, typeof format === "string" ? format : "", ({ name, type }) =>
        response.setTimeout(STALLED_EXPORT_MS).attachment(name).type(type).set("x-content-type-options", "nosniff"),
      );
    });
}

async function* limitedBody(request: Request, megabytes: number): AsyncGenerator<Uint8Array> {
  const check = (bytes: number): void => {
    if (bytes > megabytes * 2 ** 20) throw new Refusal("TOO_LARGE", `The file is past the limit of ${megabytes} MB.`);
  };
  check(Number(request.get("content-length")));
  let received = 0;
  // Left open on a refusal, so that the client can still be answered.
  for await (const chunk of request.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
    check((received += chunk.length));
    yield chunk;
  }
}
