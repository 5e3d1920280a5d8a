import { execFile } from "node:child_process";
import {
  chmodSync,
  copyFileSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { expect, it, onTestFinished } from "vitest";
import { GROCERIES, QUICK_TRAINING } from "../support/groceries.js";
import { serve } from "../support/process.js";

// Without the settings that npm hands down to a script, which would point the install back at the checkout.
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^npm_(config_local_prefix|lifecycle|package)/.test(name)),
);
const npm = async (cwd, ...args) => (await promisify(execFile)("npm", args, { cwd, env, maxBuffer: 2 ** 26 })).stdout;

function bytesIn(folder) {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  return files.reduce((total, { parentPath, name }) => total + statSync(join(parentPath, name)).size, 0);
}

const SOURCES = {
  "npm pack": async (folder) =>
    join(folder, (await npm(".", "pack", "--pack-destination", folder)).trim().split("\n").at(-1)),
  "the git URL of the last commit": () => `git+${pathToFileURL(process.cwd())}`,
};

const [MIT, APACHE] = ["Permission is hereby granted", "TERMS AND CONDITIONS FOR USE"];
/** Some of what each folder of the package holds copies of, with words from its licence. */
const BUNDLED = {
  dist: { "@prisma/client": APACHE },
  "dist-vendor": {
    "@tensorflow/tfjs-core": APACHE,
    "onnxruntime-web": MIT,
    ruru: MIT,
    graphiql: MIT,
    "monaco-editor": MIT,
  },
  "dist-web": { react: MIT, "react-dom": MIT, "react-router": MIT, "@wry/trie": MIT },
};

function expectNotices(installed) {
  for (const [folder, licences] of Object.entries(BUNDLED)) {
    const notices = readFileSync(join(installed, folder, "THIRD-PARTY-NOTICES.md"), "utf8").split(/^## /m);
    for (const [name, words] of Object.entries(licences))
      expect(
        notices.find((notice) => notice.startsWith(`${name}\n`)),
        name,
      ).toContain(words);
  }
}

/** Compiles a user's program against the package's types, and runs it beside the server, on the same database. */
async function expectWorkingLibrary(app, environment, api, graph) {
  await npm(app, "install", "--no-audit", "--no-fund", "@types/express@5", "@types/node@22");
  copyFileSync(new URL("consumer.mts", import.meta.url), join(app, "consumer.mts"));
  const node = (args, more) => promisify(execFile)(process.execPath, args, { cwd: app, env: { ...env, ...more } });
  await node([resolve("node_modules/typescript/bin/tsc"), "--strict", "--module", "nodenext", "consumer.mts"]);
  const importInside = node(["--input-type=module", "--eval", 'import "taxograft/dist/server/config.js"']);
  await expect(importInside).rejects.toThrow("ERR_PACKAGE_PATH_NOT_EXPORTED");
  const { secret } = await api.commit("createApiKey", { name: "application", role: "READER" }, "secret");
  const { stdout } = await node(["consumer.mjs", graph, secret], environment);
  expect(JSON.parse(stdout)).toEqual({
    answer: { data: { graph: { conceptCount: 45 } } },
    statusWithoutKey: 401,
    parent: "fish",
    concept: "city",
    members: ["Lisbon", "Paris"],
  });
}

it.each(Object.keys(SOURCES))(
  "installed from %s, runs the main loop and serves the console",
  async (source) => {
    const folder = mkdtempSync(join(tmpdir(), "taxograft-package-"));
    onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
    chmodSync(folder, 0o755);
    const app = join(folder, "app");
    mkdirSync(app);
    writeFileSync(join(app, "package.json"), "{}");
    await npm(app, "install", "--no-audit", "--no-fund", await SOURCES[source](folder));
    expect(["vite", "vitest", "eslint"].filter((name) => existsSync(join(app, "node_modules", name)))).toEqual([]);

    expectNotices(join(app, "node_modules/taxograft"));

    // Where tfjs-node's download of libtensorflow succeeds, it brings far more than all the rest.
    if (!existsSync(join(app, "node_modules/@tensorflow/tfjs-node")))
      expect(bytesIn(join(app, "node_modules"))).toBeLessThan(700e6);

    const { api, stop } = await serve(
      { TAXOGRAFT_HOME: join(folder, "home") },
      { cwd: app, main: join(app, "node_modules/.bin/taxograft") },
    );
    onTestFinished(() => stop());
    const graph = await api.createGraph(GROCERIES);
    await api.train(graph, "PARENT_RANKER", QUICK_TRAINING);
    const { suggestions } = await api.ask("suggestParents", { graph, label: "sardine" }, "suggestions { id }");
    const { edges } = await api.commit("approveSuggestions", { ids: [suggestions[0].id] }, "edges { parent { key } }");
    expect(edges).toEqual([{ parent: { key: "fish" } }]);
    const { text } = await api.http.get("/").expect(200);
    await api.http.get(/\/assets\/[\w-]+\.js/.exec(text)[0]).expect(200);
    await api.http.get("/graphiql").expect(200);
    await api.http.get("/graphiql/static/ruru.js").expect(200);
    if (source === "npm pack") await expectWorkingLibrary(app, { TAXOGRAFT_HOME: join(folder, "home") }, api, graph);
  },
  900_000,
);
