import { type Request, Router } from "express";
import { globalId } from "../common/global-id.js";
import { Refusal } from "../common/refusal.js";
import { requestImport } from "../imports/imports.js";
import type { Services } from "../suggestions/services.js";
import { actorOf } from "./access.js";

const MAX_UPLOAD_MB = 256;

export function fileRoutes(services: Services): Router {
  return Router().post("/graphs/:key/imports", async (request, response) => {
    if (request.is("multipart")) {
      throw new Refusal("INVALID", "Send the file itself as the body, not a form: with curl, use --data-binary.");
    }
    const caller = { ...services, actor: actorOf(request.headers) };
    const job = await requestImport(caller, request.params.key, request.query, limitedBody(request));
    response.status(202).json({ jobId: globalId("Job", job.id) });
  });
}

async function* limitedBody(request: Request): AsyncGenerator<Uint8Array> {
  const check = (bytes: number): void => {
    if (bytes > MAX_UPLOAD_MB * 2 ** 20)
      throw new Refusal("TOO_LARGE", `The file is past the limit of ${MAX_UPLOAD_MB} MB.`);
  };
  check(Number(request.get("content-length")));
  let received = 0;
  // Left open on a refusal, so that the client can still be answered.
  for await (const chunk of request.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
    check((received += chunk.length));
    yield chunk;
  }
}
