import { readFileSync } from "node:fs";

export function readCase(name, file) {
  const text = readFileSync(new URL(`../cases/${name}/${file}`, import.meta.url), "utf8");
  return file.endsWith(".json") ? JSON.parse(text) : text;
}
