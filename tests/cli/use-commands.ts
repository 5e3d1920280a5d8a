import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect } from "vitest";
import { taxograft } from "../support/process.js";

/** Runs the built command in a home of its own, for the tests of one file. It uses `server`, if one is given. */
export function useCommands(server?: { url: string }) {
  const home = mkdtempSync(join(tmpdir(), "taxograft-commands-"));
  afterAll(() => rmSync(home, { recursive: true, force: true }));

  function file(name, content) {
    writeFileSync(join(home, name), content);
    return join(home, name);
  }

  async function execute(args, environment, input?: string) {
    const command = taxograft(args, {
      TAXOGRAFT_HOME: home,
      ...(server && { TAXOGRAFT_URL: server.url }),
      ...environment,
    });
    if (input !== undefined) command.child.stdin.end(input);
    const code = await command.exited;
    return { code, stdout: command.stdout, output: command.output };
  }

  const runWith = (environment, ...args) => execute(args, environment);
  const runTyping = (input, ...args) => execute(args, {}, input);
  const run = (...args) => runWith({}, ...args);
  const json = async (...args) => JSON.parse((await run(...args, "--json")).stdout);
  return { home, file, run, runWith, runTyping, json };
}

/** Matches the outcome of a command that was refused with these words. */
export function refused(words) {
  return { code: 1, output: expect.stringContaining(words) };
}
