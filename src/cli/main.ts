#!/usr/bin/env node
import { Command, CommanderError, InvalidArgumentError, Option } from "commander";
import { Refusal } from "../common/refusal.js";
import { IMPORT_KINDS } from "../files/import-options.js";
import { FORMATS, HIERARCHIES } from "../formats/taxonomy/options.js";
import { readConfig } from "../server/config.js";
import { build, type BuildFlags, group } from "./build-commands.js";
import { classifyFile, type ClassifyFlags, classifyItem, fileEntities } from "./classify-commands.js";
import { type Client, requireFile } from "./client.js";
import { withClient } from "./connect.js";
import { type EntityFlags, listEntities } from "./entity-command.js";
import { importFile, type ImportFlags } from "./file-commands.js";
import { type HistoryFlags, listChanges, showChange, undoRevision } from "./history-command.js";
import { createKey, listKeys, revokeKey } from "./key-commands.js";
import { changeLanguage } from "./language-command.js";
import { evaluate, expand, extract, MODEL_KINDS, suggest, train } from "./model-commands.js";
import { printable, type Result } from "./output.js";
import { approve, audit, review } from "./review-commands.js";
import { search, type SearchFlags } from "./search-command.js";
import { SUGGESTION_KINDS } from "./suggestion-kinds.js";
import { deleteVersions, listVersions } from "./version-commands.js";

const EXIT = { refused: 1, usage: 2, unavailable: 3, interrupted: 130 };

// The server's modules are imported only when needed, so that `--help` answers at once.
const program = new Command("taxograft")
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

function run(command: (client: Client) => Promise<Result | undefined>): Promise<void> {
  const { url, json } = program.opts<{ url?: string; json?: boolean }>();
  return withClient(url, async (client) => {
    const result = await command(client);
    if (result) console.log(json ? JSON.stringify(result.json, null, 2) : printable(result.text));
    if (result?.isRefused) process.exitCode = EXIT.refused;
  });
}

function wholeNumber(text: string): number {
  if (!/^\d{1,9}$/.test(text)) throw new InvalidArgumentError("It must be a whole number.");
  return Number(text);
}

function confidence(text: string): number {
  if (!/^\d*\.?\d+$/.test(text) || Number(text) > 1)
    throw new InvalidArgumentError("It must be from 0 to 1, such as 0.8.");
  return Number(text);
}

/** A command on the review queue, with the filters that all of them have. */
function queueCommand(usage: string): Command {
  const kinds = Object.values(SUGGESTION_KINDS).map(({ flag }) => flag);
  return program
    .command(usage)
    .addOption(new Option("--kind <kind>", "only suggestions of this kind").choices(kinds))
    .option("--job <id>", "only those that one import or audit queued");
}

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

const keys = program.command("keys").description("manage API keys");
keys
  .command("create <name>")
  .description("make a key, and print it once")
  .addOption(new Option("--role <role>").choices(["reader", "editor", "admin"]).makeOptionMandatory())
  .option("--graph <graph>", "the one graph that it is for")
  .action((name: string, flags: Parameters<typeof createKey>[2]) => run((client) => createKey(client, name, flags)));
keys
  .command("list")
  .description("list the keys, without their secrets")
  .action(() => run(listKeys));
keys
  .command("revoke <name>")
  .description("end a key at once, on every server")
  .action((name: string) => run((client) => revokeKey(client, name)));

const importing = program
  .command("import <graph> <file>")
  .description("import a file, creating the graph if there is none")
  .addOption(new Option("--kind <kind>", "what the file holds").choices(IMPORT_KINDS).default("taxonomy"))
  .option("--language <tag>", "of a new graph", "en")
  .option("--dry-run", "show how the file is read and what would change, and write nothing")
  .option("--strict", "refuse the file at its first flaw")
  .option("--prune", "remove what the file no longer has")
  .addOption(
    new Option(
      "--parents <how>",
      "add the file's parents to those of a concept (the default), or replace them",
    ).choices(["add", "replace"]),
  )
  .addOption(
    new Option(
      "--links <how>",
      "replace the concepts of an entity that is found by its key (the default), or add to them",
    ).choices(["add", "replace"]),
  )
  .option("--nest", "let terms be each other's parents")
  .option("--no-train", "do not train afterwards")
  .option("--format <format>", `if it is not recognised: ${FORMATS.join(", ")}`)
  .option("--encoding <name>", "of a text file, such as windows-1252")
  .option("--identity <by>", "path or label: what makes two paths one concept")
  .option("--path-separator <sign>", "> or /: what divides the labels of a path")
  .option("--hierarchy <source>", `where a sheet's parents come from: ${HIERARCHIES.join(", ")}`)
  .option("--defined-parents <how>", "read or ignore the parents that only the definition of an OWL or OBO class names")
  .option("--sheet <name>", "of a workbook")
  .option("--header-row <number>", "from 1, or 0 for a sheet with no header")
  .option("--columns <roles>", "the role of each column in order, such as id,ignored,label@de")
  .option("--level-columns <headers>", "separated by commas")
  .action(async (graph: string, file: string, flags: ImportFlags) => {
    await requireFile(file);
    await run((client) => importFile(client, graph, file, flags));
  });
for (const column of ["id", "parent", "label", "definition", "path", "concept"])
  importing.option(`--${column}-column <header>`);

program
  .command("export <graph>")
  .description("export a graph")
  .option("--format <format>", "csv, paths, turtle, jsonld, entities, queue or archive", "csv")
  .option("-o, --output <file>", "default: standard output")
  .action((graph: string, { format, output }: { format: string; output?: string }) =>
    run((client) => client.download(graph, format, output).then(() => undefined)),
  );

program
  .command("search <graph> <text>")
  .description("find concepts by label, synonym, key or notation")
  .option("--language <tag>", "only labels and synonyms in this language")
  .option("--under <key>", "only this concept and those below it")
  .option("--limit <count>", "at most 1000", wholeNumber, 20)
  .action((graph: string, text: string, flags: SearchFlags) => run((client) => search(client, graph, text, flags)));

program
  .command("entities <graph>")
  .description("list entities, with their keys and concepts")
  .argument("[text]", "part of a name or a key")
  .option("--unfiled", "only those that have no concept")
  .option("--limit <count>", "at most 1000", wholeNumber, 20)
  .option("--after <cursor>", "go on from where the last page ended")
  .action((graph: string, search: string | undefined, flags: EntityFlags) =>
    run((client) => listEntities(client, graph, { search, ...flags })),
  );

program
  .command("language <graph> <tag>")
  .description("change a graph's language, which chooses its labels, their order and its models")
  .action((graph: string, tag: string) => run((client) => changeLanguage(client, graph, tag)));

const models = program.command("models").description("manage the versions of trained models");
models
  .command("list <graph>")
  .description("list the versions, newest first")
  .action((graph: string) => run((client) => listVersions(client, graph)));
models
  .command("delete <graph> <versions...>")
  .description("delete versions that are not in use, which cannot be undone")
  .addOption(new Option("--kind <kind>", "of the model").choices(Object.keys(MODEL_KINDS)).default("parents"))
  .action((graph: string, versions: string[], flags: Parameters<typeof deleteVersions>[3]) =>
    run((client) => deleteVersions(client, graph, versions, flags)),
  );

program
  .command("train <graph>")
  .description("train a model, and print its validation figures")
  .addOption(
    new Option("--kind <kind>", "for suggest, extract, expand or classify")
      .choices(Object.keys(MODEL_KINDS))
      .default("parents"),
  )
  .action((graph: string, flags: Parameters<typeof train>[2]) => run((client) => train(client, graph, flags)));

program
  .command("evaluate <graph>")
  .description("train without a fifth of the leaves, and measure how they are placed")
  .option("--seed <number>", "chooses the leaves", wholeNumber)
  .option("--no-reranker", "measure TaxoExpan alone")
  .action((graph: string, flags: Parameters<typeof evaluate>[2]) => run((client) => evaluate(client, graph, flags)));

program
  .command("suggest <graph> <label>")
  .description("say whether a term is new and where it goes, or is already there, or is not ours")
  .option("--definition <text>")
  .option("--limit <count>", "of parents, at most 100", wholeNumber, 5)
  .action((graph: string, label: string, flags: object) =>
    run((client) => suggest(client, { graph, label, ...flags })),
  );

queueCommand("review <graph>")
  .description("list what waits for a decision, with the surest answer for each term")
  .option("--above <confidence>", "only those with at least this confidence", confidence)
  .option("--limit <count>", "at most 1000", wholeNumber, 20)
  .action((graph: string, flags: Parameters<typeof review>[2]) => run((client) => review(client, graph, flags)));

queueCommand("approve <graph>")
  .description("approve the suggestions that are sure enough, as one change")
  .requiredOption("--above <confidence>", "the least confidence to approve, from 0 to 1", confidence)
  .option("--adopt", "also move the children that the new concepts take over")
  .option("--dry-run", "count them, and approve nothing")
  .option("--expect <count>", "a dry run's count: approve nothing if it has changed", wholeNumber)
  .action((graph: string, flags: Parameters<typeof approve>[2]) => run((client) => approve(client, graph, flags)));

program
  .command("audit <graph>")
  .description("queue a move for each concept that looks misplaced")
  .action((graph: string) => run((client) => audit(client, graph)));

program
  .command("build <graph> <file>")
  .description("nest a list of terms into a tree, creating the graph if there is none")
  .option(
    "--above <confidence>",
    "then approve those with at least this confidence: 0 takes the whole tree",
    confidence,
  )
  .option("--language <tag>", "of a new graph", "en")
  .option("--encoding <name>", "of a text file, such as windows-1252")
  .action(async (graph: string, file: string, flags: BuildFlags) => {
    await requireFile(file);
    await run((client) => build(client, graph, file, flags));
  });

program
  .command("group <graph>")
  .description("queue a new concept for each clear group among the children of a wide parent")
  .option("--under <key>", "only this concept and those below it")
  .action((graph: string, flags: Parameters<typeof group>[2]) => run((client) => group(client, graph, flags)));

program
  .command("history <graph>")
  .description("list a graph's changes, newest first, or show what one of them touched")
  .argument("[revision]", "the change to show, before and after", wholeNumber)
  .option("--search <text>", "only changes whose summary, author or key has this text, or that touched this concept")
  .option("--limit <count>", "at most 1000", wholeNumber, 20)
  .option("--after <cursor>", "go on from where the last page ended")
  .action((graph: string, revision: number | undefined, flags: HistoryFlags) =>
    run((client) =>
      revision === undefined ? listChanges(client, graph, flags) : showChange(client, graph, revision, flags),
    ),
  );

program
  .command("undo <graph>")
  .description("take a whole change back, as a new change")
  .argument("<revision>", "as `history` lists it", wholeNumber)
  .action((graph: string, revision: number) => run((client) => undoRevision(client, graph, revision)));

program
  .command("classify <graph> [file]")
  .description("write a sheet of items back with a concept and a confidence for each, or classify one item")
  .option("-o, --output <file>", "default: standard output")
  .addOption(new Option("--name <name>", "of one item, in place of a file").conflicts("output"))
  .option("--description <text>", "of that item")
  .option("--limit <count>", "of concepts for each item (default: 1 in a sheet, else 5)", wholeNumber)
  .option("--under <key>", "only this concept and those below it")
  .option("--label-column <header>", "that holds the names")
  .option("--definition-column <header>", "that holds the descriptions")
  .option("--encoding <name>", "of a text file, such as windows-1252")
  .option("--sheet <name>", "of a workbook")
  .option("--header-row <number>", "from 1")
  .action(async (graph: string, file: string | undefined, flags: ClassifyFlags, command: Command) => {
    if ((file === undefined) === (flags.name === undefined)) command.error("error: give either a file or --name");
    if (file === undefined) return run((client) => classifyItem(client, graph, flags));
    await requireFile(file);
    return run((client) => classifyFile(client, graph, file, flags));
  });

program
  .command("file <graph>")
  .description("queue concepts for the entities that have none")
  .option("--above <confidence>", "then approve those with at least this confidence", confidence)
  .option("--under <key>", "only this concept and those below it")
  .option("--no-new-concepts", "suggest no new concept for the entities that fit none")
  .action((graph: string, flags: Parameters<typeof fileEntities>[2]) =>
    run((client) => fileEntities(client, graph, flags)),
  );

program
  .command("extract <graph> <name> [description]")
  .description("find an entity's concepts in its description, or else in its name")
  .action((graph: string, name: string, description: string | undefined) =>
    run((client) => extract(client, { graph, name, description: description ?? name })),
  );

program
  .command("expand <graph> <seeds...>")
  .description("grow a few entities, or words of the documents, into their class")
  .option("--exclude <names...>", "names that do not belong")
  .option("--class-name <name>", "in the plural")
  .option("--limit <count>", "at most 200", wholeNumber, 20)
  .action((graph: string, seeds: string[], flags: object) =>
    run((client) => expand(client, { graph, seeds, ...flags })),
  );

program
  .command("schema")
  .description("print the GraphQL schema")
  .action(async () => {
    process.stdout.write((await import("../resolvers/executable-schema.js")).printedSchema());
  });

try {
  await program.parseAsync();
} catch (error) {
  process.exitCode = exitCodeOf(error);
}

function exitCodeOf(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode && EXIT.usage;
  if (error instanceof Error && error.name === "AbortError") return EXIT.interrupted;
  if ((error as NodeJS.ErrnoException).code === "EPIPE") return 0; // as after `| head`
  if (!(error instanceof Refusal)) throw error;
  console.error(printable(error.message));
  return ["MODEL_UNAVAILABLE", "UNREACHABLE", "BUSY", "RATE_LIMITED"].includes(error.code)
    ? EXIT.unavailable
    : EXIT.refused;
}
