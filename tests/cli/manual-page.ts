// Runs the examples of a page of the manual, as its reader would.
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { serve, taxograft } from "../support/process.js";

const PROMPT = "$ npx taxograft ";
/** On a line of its own, it stands for output that the page leaves out. */
const GAP = "…";

/** The page's fenced blocks. A block that is a file says so after its language, as in `csv file=a.csv`. */
export function blocksOf(page) {
  const blocks = readFileSync(`docs/${page}`, "utf8").matchAll(/^```(\w+)(?: file=(\S+))?\n(.*?)^```$/gms);
  return [...blocks].map(([, language, file, text]) => ({ language, file, text }));
}

/** A new installation, with its server running, for one test. */
export async function startReading(environment = {}) {
  const home = mkdtempSync(join(tmpdir(), "taxograft-manual-"));
  cpSync("docs/tutorial.csv", join(home, "docs/tutorial.csv"));
  const server = await serve({ TAXOGRAFT_HOME: home, ...environment });
  onTestFinished(async () => {
    await server.stop();
    rmSync(home, { recursive: true, force: true });
  });
  /** By each command that has been run: what it printed. */
  const printed = new Map();

  /** A command must print what the page shows below it. One that shows nothing must succeed. */
  async function type(line, shown = "") {
    const words = [...line.matchAll(/"([^"]*)"|\S+/g)].map(([word, quoted]) => quoted ?? word);
    const command = taxograft(words, { TAXOGRAFT_HOME: home }, { cwd: home });
    const code = await command.exited;
    printed.set(line, command.stdout);
    const answer = (code === 0 ? command.stdout : command.output).replaceAll("\r\n", "\n").trim();
    if (!shown) expect(code, `${line}\n${answer}`).toBe(0);
    else if (!shown.includes(GAP)) expect(answer, line).toBe(shown);
    else for (const part of shown.split(GAP)) expect(answer, line).toContain(part.trim());
  }

  /** A query must give the JSON that follows it. */
  async function follow(blocks) {
    for (const [index, { language, file, text }] of blocks.entries()) {
      if (file) writeFileSync(join(home, file), text);
      if (language === "graphql") expect(await server.api.request(text)).toEqual(JSON.parse(blocks[index + 1].text));
      if (language !== "console") continue;
      for (const example of text.split(PROMPT).slice(1)) {
        const [line, ...shown] = example.trim().split("\n");
        await type(line, shown.join("\n"));
      }
    }
  }

  return { api: server.api, printed, type, follow };
}
