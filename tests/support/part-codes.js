// A taxonomy that no local model can make sense of, and a stand-in that knows it, and so earns trust.
import { createHash } from "node:crypto";
import { choosing } from "./chat-server.js";

const FAMILIES = ["bolts", "valves", "gaskets", "springs"];
const PARTS = Array.from({ length: 60 }, (_, number) => ({
  code: createHash("sha256").update(String(number)).digest("hex").slice(0, 6),
  family: FAMILIES[number % FAMILIES.length],
}));

export const PART_CODES = [
  "id,parent,label",
  "parts,,parts",
  ...FAMILIES.map((family) => `${family},parts,${family}`),
  ...PARTS.map(({ code, family }) => `${code},${family},${code}`),
].join("\n");

/** It looks like a formula and like markup, and must stay text. */
export const REASON = "=1+1 <b>The catalogue says so.</b>";

/** Whatever is not in the taxonomy is a valve. */
export function knowingParts(question) {
  if (!question.options) return {};
  const family = PARTS.find(({ code }) => code === question.subject)?.family ?? "valves";
  return choosing(question, "under", family, REASON);
}
