import { SourcesDocument } from "./generated/graphql.js";
import { table } from "./output.js";
import { program, run } from "./program.js";

export function declareSourcesCommand(): void {
  program
    .command("sources <graph>")
    .description("list the sources that the graph's imports have named")
    .action((graph: string) =>
      run(async (client) => {
        const { sources } = await client.readGraph(SourcesDocument, { graph });
        const rows = sources.map(({ name, conceptCount }) => [name, conceptCount]);
        return {
          json: sources,
          text: rows.length > 0 ? table(["source", "concepts"], rows) : "No import has named a source.",
        };
      }),
    );
}
