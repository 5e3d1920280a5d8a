import { fileURLToPath } from "node:url";
import compression from "compression";
import express, { Router } from "express";

// The built files, also when this module runs from source under the tests.
const root = fileURLToPath(new URL("../../dist-web", import.meta.url));

const HEADERS = {
  "content-security-policy":
    "default-src 'self'; object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
  "x-content-type-options": "nosniff",
};

/** The web console. Each of its views is the same page. */
export function webConsole(): Router {
  return Router()
    .get(["/", "/g/*view"], (_request, response) => response.set(HEADERS).sendFile("index.html", { root }))
    .get(["/icon.svg", "/graphiql/fetcher.js"], express.static(root))
    .use("/assets", compression(), express.static(`${root}/assets`, { immutable: true, maxAge: "1y" }));
}
