// The root command, which each group of commands adds itself to, and how a command is run.
import { Command, CommanderError, Option } from "commander";
import { Refusal } from "../common/refusal.js";
import type { Client } from "./client.js";
import { withClient } from "./connect.js";
import { printable, type Result } from "./output.js";

const EXIT = { refused: 1, usage: 2, unavailable: 3, interrupted: 130 };
const UNAVAILABLE_CODES = ["MODEL_UNAVAILABLE", "UNREACHABLE", "BUSY", "RATE_LIMITED"];

export const program = new Command("taxograft")
  .description("A knowledge graph that suggests its own growth")
  .option("--json", "print the result as JSON")
  .addOption(
    new Option("--url <url>", "the server to use (default: the one running, or else none)").env("TAXOGRAFT_URL"),
  )
  .configureHelp({ showGlobalOptions: true })
  .addHelpText(
    "after",
    "\nExit codes: 0 done, 1 refused or failed, 2 wrong usage, 3 server or model unavailable, 130 interrupted.",
  )
  .exitOverride();

/** People read other concepts by their labels, and programs by their keys. */
export function isReadByLabel(): boolean {
  return !program.opts<{ json?: boolean }>().json;
}

/** Gives the command a server to talk to, and prints its result. */
export function run(command: (client: Client) => Promise<Result | undefined>): Promise<void> {
  const { url, json } = program.opts<{ url?: string; json?: boolean }>();
  return withClient(url, async (client) => {
    const result = await command(client);
    if (result) console.log(json ? JSON.stringify(result.json, null, 2) : printable(result.text));
    if (result?.isRefused) process.exitCode = EXIT.refused;
  });
}

export function exitCodeOf(error: unknown): number {
  // Commander also throws once it has printed the help, with the code 0.
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : EXIT.usage;
  if (error instanceof Error && error.name === "AbortError") return EXIT.interrupted;
  if ((error as NodeJS.ErrnoException).code === "EPIPE") return 0; // as after `| head`
  if (!(error instanceof Refusal)) throw error;
  console.error(printable(error.message));
  return UNAVAILABLE_CODES.includes(error.code) ? EXIT.unavailable : EXIT.refused;
}
