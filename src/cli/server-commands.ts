// The server's modules are imported only when needed, so that `--help` answers at once.
import { readConfig } from "../server/config.js";
import { wholeNumber } from "./flags.js";
import { program } from "./program.js";

export function declareServerCommands(): void {
  program
    .command("serve")
    .description("serve the API and run background jobs, with an embedded Postgres unless DATABASE_URL is set")
    .option("--no-worker", "leave the jobs to `taxograft worker`")
    .action(async (flags: { worker: boolean }) => (await import("./serve.js")).serve(readConfig(process.env), flags));

  program
    .command("worker")
    .description("run background jobs for the servers on the same database")
    .option("--port <port>", "for the health routes and the metrics (default: none)", wholeNumber)
    .action(async (flags: { port?: number }) => (await import("./serve.js")).runWorker(readConfig(process.env), flags));

  program
    .command("schema")
    .description("print the GraphQL schema")
    .action(async () => {
      process.stdout.write((await import("../resolvers/executable-schema.js")).printedSchema());
    });
}
