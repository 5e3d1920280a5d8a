// Puts the part of @prisma/client that we use into our compiled client. The rest is 65 MB of engines for other databases.
import { buildSync } from "esbuild";

const CLIENT = "dist/db/generated/client.js";

buildSync({
  entryPoints: [CLIENT],
  outfile: CLIENT,
  allowOverwrite: true,
  bundle: true,
  platform: "node",
  format: "esm",
  // Its CommonJS twin, which would be chosen, cannot require Node's modules from inside an ES module.
  alias: { "@prisma/client/runtime/client": "@prisma/client/runtime/client.mjs" },
});
