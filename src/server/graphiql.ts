import { fileURLToPath } from "node:url";
import compression from "compression";
import express, { Router } from "express";
import { vendored } from "../common/vendored.js";

const root = fileURLToPath(vendored("graphiql"));

/** GraphiQL, with every asset served from here. */
export function graphiql(): Router {
  return Router()
    .get("/graphiql", (_request, response) => response.sendFile("index.html", { root }))
    .use("/graphiql/static", compression(), express.static(`${root}/static`))
    .get("/graphql", (request, response, next) => {
      const isBrowsing = request.get("accept")?.includes("text/html") && !request.query.query;
      if (isBrowsing) response.redirect("/graphiql");
      else next();
    });
}
