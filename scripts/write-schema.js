// Rewrites schema.graphql from the sources. The compiled command cannot do it, since that is typed by the file.
import { writeFileSync } from "node:fs";
import { printedSchema } from "../src/resolvers/executable-schema.ts";

writeFileSync("schema.graphql", printedSchema());
