// npm run bench [-- NAME...]. Each ratio compares two measurements of one run.
import { Skipped } from "./harness.js";

const FILES = [
  "training",
  "extraction",
  "expansion",
  "names",
  "marking",
  "classification",
  "tagging",
  "reading",
  "neighbourhood",
  "serving",
  "memory",
  "releases",
  "placement",
  "judging",
  "nesting",
  "mapping",
  "import",
  "documents",
  "neighbours",
  "console",
];

const benchmarks = Object.assign({}, ...(await Promise.all(FILES.map((file) => import(`./${file}.js`)))));
const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(benchmarks);
const unknown = chosen.find((name) => !(name in benchmarks));
if (unknown) throw new Error(`There is no benchmark ${unknown}. Choose from: ${Object.keys(benchmarks).join(", ")}.`);

for (const name of chosen) {
  console.log(name);
  await benchmarks[name]().catch((error) => {
    if (!(error instanceof Skipped)) throw error;
    console.log(`  skipped: ${error.message}`);
  });
}
