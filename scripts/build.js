// Installs and compiles whatever is missing or out of date, so that `npm start` and `npm test` work on a fresh clone.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { chmodSync, existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";

function run(command, env = {}) {
  const { status } = spawnSync(command, { shell: true, stdio: "inherit", env: { ...process.env, ...env } });
  if (status !== 0) process.exit(status ?? 1);
}

/** Silence also hides which query is wrong, so a failure is run again aloud. */
function typeQueries(config) {
  const command = `npx graphql-codegen --config ${config}`;
  run(`${command} --silent || ${command}`);
}

function filesIn(path) {
  if (!statSync(path).isDirectory()) return [path];
  return readdirSync(path)
    .filter((name) => name !== "generated")
    .flatMap((name) => filesIn(join(path, name)));
}

/** Does the work unless `stamp` shows that it was done for these very inputs. */
function step(title, inputs, stamp, work) {
  const hash = createHash("sha256");
  for (const file of inputs.flatMap(filesIn)) hash.update(file).update(readFileSync(file));
  const digest = hash.digest("hex");
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === digest) return;
  console.error(`${title}…`);
  work();
  writeFileSync(stamp, digest);
}

step("Installing packages", ["package-lock.json"], "node_modules/.installed", () => {
  if (process.env.npm_lifecycle_event === "prepare") return; // npm has just installed them
  // onnxruntime-node would otherwise download CUDA libraries, which are never used.
  run("npm ci --include=dev --no-audit --no-fund --loglevel=error", { ONNXRUNTIME_NODE_INSTALL: "skip" });
});

step(
  "Generating the database client",
  ["prisma/schema.prisma", "package-lock.json"],
  "src/db/generated/.generated",
  () => {
    // Prisma wants its schema engine to be there, and would download it, though generating never runs it.
    run("npx prisma generate --no-hints", { PRISMA_SCHEMA_ENGINE_BINARY: process.execPath, CHECKPOINT_DISABLE: "1" });
  },
);

const bundling = ["scripts/notices.js", "package-lock.json"];
step("Copying from large packages", ["scripts/vendor.js", ...bundling], "dist-vendor/.copied", () => {
  run("node scripts/vendor.js");
});

// The command line and the console are typed by schema.graphql, so rewriting that must not wait for them.
if (process.env.npm_lifecycle_event === "schema") process.exit();

const operations = ["src/cli/operations", "src/cli/codegen.yml", "schema.graphql", "package-lock.json"];
step("Typing the command line's queries", operations, "src/cli/generated/.generated", () => {
  typeQueries("src/cli/codegen.yml");
});

const sources = ["src", "src/cli/generated", "prisma/schema.prisma", "tsconfig.json", "scripts/bundle-prisma.js"];
step("Compiling", [...sources, ...bundling], "dist/.compiled", () => {
  rmSync("dist", { recursive: true, force: true });
  run("npx tsc --noCheck");
  // Only the library is public, so only it gets declarations.
  run("npx tsc -p tsconfig.library.json");
  run("node scripts/bundle-prisma.js");
  chmodSync("dist/cli/main.js", 0o755);
});

const consoleSources = ["web/index.html", "web/public", "web/src", "web/codegen.yml", "web/vite.config.js"];
step("Building the console", [...consoleSources, "schema.graphql", ...bundling], "dist-web/.built", () => {
  typeQueries("web/codegen.yml");
  run("npx vite build web --logLevel error");
});
