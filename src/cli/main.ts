#!/usr/bin/env node
import { Command } from "commander";
import { Refusal } from "../common/refusal.js";
import { readConfig } from "../server/config.js";

const SUPPORTED_NODE = "22.12";

// Commands import their own modules, so that `--help` answers at once.
const program = new Command("taxograft").description("A knowledge graph that suggests its own growth");

program
  .command("serve")
  .description("serve the API and run background jobs, with an embedded Postgres unless DATABASE_URL is set")
  .action(async () => {
    if (process.versions.node.localeCompare(SUPPORTED_NODE, "en", { numeric: true }) < 0) {
      console.error(`Node ${SUPPORTED_NODE} or later is supported. Carrying on with ${process.versions.node}.`);
    }
    await (await import("./serve.js")).serve(readConfig(process.env));
  });

program
  .command("schema")
  .description("print the GraphQL schema")
  .action(async () => {
    process.stdout.write((await import("../resolvers/executable-schema.js")).printedSchema());
  });

try {
  await program.parseAsync();
} catch (error) {
  if (!(error instanceof Refusal)) throw error;
  console.error(error.message);
  process.exitCode = 1;
}
