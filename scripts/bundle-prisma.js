// Puts the part of @prisma/client that we use into our compiled client. The rest is 65 MB of engines for other databases.
import { buildSync } from "esbuild";
import { packagesIn, packagesOf, writeNotices } from "./notices.js";

const CLIENT = "dist/db/generated/client.js";

const { metafile } = buildSync({
  entryPoints: [CLIENT],
  outfile: CLIENT,
  allowOverwrite: true,
  bundle: true,
  platform: "node",
  format: "esm",
  metafile: true,
  // Its CommonJS twin, which would be chosen, cannot require Node's modules from inside an ES module.
  alias: { "@prisma/client/runtime/client": "@prisma/client/runtime/client.mjs" },
});

const inputs = Object.keys(metafile.inputs).filter((path) => path.includes("node_modules/"));
writeNotices("dist", [...packagesOf(inputs), ...inputs.flatMap(packagesIn)]);
