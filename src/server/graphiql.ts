import { Router } from "express";
import { ruruHTML } from "ruru/server";
import { serveStatic } from "ruru/static";

const STATIC_PATH = "/graphiql/static/";

const FIRST_QUERY = `{
  suggestParents(input: { graph: "sample", label: "Sushi Bar" }) {
    suggestions {
      id
      confidence
      parent {
        label
      }
    }
  }
}`;

/** GraphiQL, with every asset served from here. */
export function graphiql(): Router {
  const page = ruruHTML({
    endpoint: "/graphql",
    subscriptions: true,
    staticPath: STATIC_PATH,
    clientConfig: { defaultQuery: FIRST_QUERY },
    htmlParts: { titleTag: "<title>Taxograft GraphiQL</title>" },
  });
  return Router()
    .get("/graphiql", (_request, response) => response.type("html").send(page))
    .get(`${STATIC_PATH}*file`, serveStatic(STATIC_PATH))
    .get("/graphql", (request, response, next) => {
      const isBrowsing = request.get("accept")?.includes("text/html") && !request.query.query;
      if (isBrowsing) response.redirect("/graphiql");
      else next();
    });
}
