// Puts into dist-vendor the few files that we use of some very large packages, which then need not be installed.
import { cpSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { buildSync } from "esbuild";
import { ruruHTML } from "ruru/server";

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

rmSync("dist-vendor", { recursive: true, force: true });
mkdirSync("dist-vendor");

// GraphiQL, which ruru ships ready for the browser.
cpSync("node_modules/ruru/static", "dist-vendor/graphiql/static", {
  recursive: true,
  filter: (path) => !path.endsWith(".map"),
});
cpSync("node_modules/ruru/LICENSE.md", "dist-vendor/graphiql/LICENSE.md");
writeFileSync(
  "dist-vendor/graphiql/index.html",
  ruruHTML({
    endpoint: "/graphql",
    subscriptions: true,
    staticPath: "/graphiql/static/",
    clientConfig: { defaultQuery: FIRST_QUERY },
    htmlParts: { titleTag: "<title>Taxograft GraphiQL</title>" },
  }),
);

// ONNX Runtime on WASM, for machines where the native one does not install. The rest of its package is for browsers.
for (const file of ["ort.node.min.mjs", "ort-wasm-simd-threaded.mjs", "ort-wasm-simd-threaded.wasm"])
  cpSync(`node_modules/onnxruntime-web/dist/${file}`, `dist-vendor/onnxruntime/${file}`);

// tfjs-core has its gradients only as modules for bundlers. Ready for Node, they come with 230 MB of other packages.
buildSync({
  entryPoints: ["node_modules/@tensorflow/tfjs-core/dist/register_all_gradients.js"],
  outfile: "dist-vendor/tfjs-gradients.cjs",
  bundle: true,
  platform: "node",
});
