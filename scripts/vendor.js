// Puts into dist-vendor the few files that we use of some very large packages, which then need not be installed.
import { cpSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { buildSync } from "esbuild";
import { ruruHTML } from "ruru/server";
import { packagesIn, packagesOf, writeNotices } from "./notices.js";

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

/** ruru loads these only to draw the query plans of Grafast, which this server does not send. */
const DIAGRAM_PACKAGES = ["mermaid", "cytoscape", "katex", "lodash-es"];

rmSync("dist-vendor", { recursive: true, force: true });
mkdirSync("dist-vendor");

// GraphiQL, which ruru ships ready for the browser.
const graphiqlPackages = ["ruru"];
for (const file of readdirSync("node_modules/ruru/static")) {
  const path = `node_modules/ruru/static/${file}`;
  const packages = packagesIn(path);
  if (file.endsWith(".map") || packages.some((name) => DIAGRAM_PACKAGES.includes(name))) continue;
  cpSync(path, `dist-vendor/graphiql/static/${file}`);
  graphiqlPackages.push(...packages);
}
writeFileSync(
  "dist-vendor/graphiql/index.html",
  ruruHTML({
    endpoint: "/graphql",
    subscriptions: true,
    staticPath: "/graphiql/static/",
    clientConfig: { defaultQuery: FIRST_QUERY },
    htmlParts: {
      titleTag: "<title>Taxograft GraphiQL</title>",
      headerScripts: (usual) => `${usual}\n<script type="module" src="/graphiql/fetcher.js"></script>`,
    },
  }),
);

// ONNX Runtime on WASM, for machines where the native one does not install. The rest of its package is for browsers.
for (const file of ["ort.node.min.mjs", "ort-wasm-simd-threaded.mjs", "ort-wasm-simd-threaded.wasm"])
  cpSync(`node_modules/onnxruntime-web/dist/${file}`, `dist-vendor/onnxruntime/${file}`);

// tfjs-core has its gradients only as modules for bundlers. Ready for Node, they come with 230 MB of other packages.
const { metafile } = buildSync({
  entryPoints: ["node_modules/@tensorflow/tfjs-core/dist/register_all_gradients.js"],
  outfile: "dist-vendor/tfjs-gradients.cjs",
  bundle: true,
  platform: "node",
  metafile: true,
});

writeNotices("dist-vendor", [...graphiqlPackages, "onnxruntime-web", ...packagesOf(Object.keys(metafile.inputs))], {
  "onnxruntime-web": "Copyright (c) Microsoft Corporation. All rights reserved.",
  "@tensorflow/tfjs-core": "Copyright Google LLC. All Rights Reserved.",
});
