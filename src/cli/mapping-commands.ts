// Mappings that are made by hand, how far a graph's crosswalks have come, and its base IRI.
import { type Command, Option } from "commander";
import { MAPPING_RELATIONS, type MappingRelation } from "../common/concept-mappings.js";
import { type Client, present } from "./client.js";
import { commit } from "./commit.js";
import { idsOfKeys } from "./concept-keys.js";
import {
  AddMappingDocument,
  BaseIriDocument,
  CrosswalkCountsDocument,
  RemoveMappingDocument,
  SetBaseIriDocument,
} from "./generated/graphql.js";
import { type Result, table } from "./output.js";
import { program, run } from "./program.js";

interface MapFlags {
  relation: string;
  release?: string;
  replace?: boolean;
}

export function declareConceptMappingCommands(concept: Command): void {
  concept
    .command("map <graph> <key> <target-graph> [target-key]")
    .description("map it to a concept of another graph")
    .addOption(
      new Option("--relation <relation>", "with broad, the target is the broader; none takes no target key")
        .choices(MAPPING_RELATIONS.map((relation) => relation.toLowerCase()))
        .default("exact"),
    )
    .option("--release <name>", "the target's release that the mapping is made against (default: its draft)")
    .option("--replace", "remove its other mappings to that graph")
    .action((graph: string, key: string, targetGraph: string, targetKey: string | undefined, flags: MapFlags) =>
      run(async (client) => {
        const [conceptId] = await idsOfKeys(client, graph, [key]);
        const relation = flags.relation.toUpperCase() as MappingRelation;
        return commit(client, AddMappingDocument, { ...flags, conceptId, targetGraph, targetKey, relation });
      }),
    );
  concept
    .command("unmap <graph> <key> <target-graph> [target-key]")
    .description("remove its mapping to that concept, or all of those to that graph")
    .action((graph: string, key: string, targetGraph: string, targetKey: string | undefined) =>
      run(async (client) => {
        const [conceptId] = await idsOfKeys(client, graph, [key]);
        return commit(client, RemoveMappingDocument, { conceptId, targetGraph, targetKey });
      }),
    );
}

export function declareMappingCommands(): void {
  program
    .command("crosswalks <graph>")
    .description("list the graphs that it is mapped to, and how far each crosswalk has come")
    .action((graph: string) => run((client) => listCrosswalks(client, graph)));
  program
    .command("base-iri <graph> [iri]")
    .description("show or set what its concepts' IRIs start with; an empty one removes it")
    .action((graph: string, iri: string | undefined) => run((client) => showOrSetBaseIri(client, graph, iri)));
}

async function listCrosswalks(client: Client, graph: string): Promise<Result> {
  const { crosswalks } = await client.readGraph(CrosswalkCountsDocument, { graph });
  const counts = ["mapped", "unmapped", "broken", "waiting"] as const;
  const rows = crosswalks.map((crosswalk) => [
    crosswalk.target ? crosswalk.targetGraph : `${crosswalk.targetGraph} (deleted)`,
    ...counts.map((count) => String(crosswalk[count])),
  ]);
  return { json: crosswalks, text: rows.length > 0 ? table(["target", ...counts], rows) : "It is mapped to no graph." };
}

async function showOrSetBaseIri(client: Client, graph: string, given: string | undefined): Promise<Result> {
  const { baseIri } =
    given === undefined
      ? await client.readGraph(BaseIriDocument, { graph })
      : present((await client.mutate(SetBaseIriDocument, { graph, baseIri: given })).graph);
  return { json: { baseIri }, text: baseIri ?? "It has no base IRI." };
}
