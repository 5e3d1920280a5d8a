import { Option } from "commander";
import { releaseOption, wholeNumber } from "./flags.js";
import { program, run } from "./program.js";

interface ExportFlags {
  format?: string;
  release?: string;
  revision?: number;
  from?: string;
  target?: string;
  output?: string;
}

export function declareExportCommand(): void {
  program
    .command("export <graph>")
    .description("export a graph")
    .option(
      "--format <format>",
      "csv (the default), paths, turtle, jsonld, sssom, diff, entities, entities-turtle, entities-jsonld, documents, queue or archive",
    )
    .addOption(releaseOption())
    .addOption(
      new Option("--revision <number>", "the taxonomy as it was after this change")
        .argParser(wholeNumber)
        .conflicts("release"),
    )
    .option("--from <release>", "a sheet of what has changed since this release, which is the format diff")
    .option(
      "--target <graphs>",
      "with sssom, only the mappings to this graph; with entities, their ids and paths in these, separated by commas",
    )
    .option("-o, --output <file>", "default: standard output")
    .action((graph: string, { output, ...flags }: ExportFlags) => {
      const format = flags.format ?? (flags.from === undefined ? "csv" : "diff");
      return run((client) => client.download(graph, { ...flags, format }, output).then(() => undefined));
    });
}
