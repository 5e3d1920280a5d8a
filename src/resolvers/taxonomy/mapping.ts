import { Arg, Ctx, FieldResolver, Mutation, Resolver, Root } from "type-graphql";
import { readableGraphs, requireOtherGraph } from "../../access/other-graphs.js";
import { requireScope } from "../../access/permissions.js";
import { isStorable } from "../../common/text.js";
import type { Graph as GraphRow } from "../../db/database.js";
import type { Concept as ConceptRow } from "../../graph/concepts.js";
import type { EditedConcept } from "../../graph/editing/concept-edits.js";
import { addMapping, removeMapping, setBaseIri } from "../../graph/mappings/mapping-edits.js";
import { type GraphState, stateOf } from "../../graph/reading/graph-state.js";
import { Concept } from "../../schema/concept.js";
import { ConceptPayload } from "../../schema/concept-edits.js";
import { Graph } from "../../schema/graph.js";
import * as types from "../../schema/mapping.js";
import { type CrosswalkProgress, crosswalksOf, type CrosswalkState, progressOf } from "../../suggestions/crosswalks.js";
import { requestFollowUp } from "../../suggestions/mapping/follow-ups.js";
import type { Context } from "../request/context.js";
import { requireRelease } from "../request/open-graph.js";
import { editOf, Input, type MutationPayload, payload } from "../request/payload.js";
import { readableMappings, type ReadMapping } from "../request/read-mappings.js";

async function openTarget(
  context: Context,
  { targetGraph, release }: types.AddMappingInput,
): Promise<GraphState | undefined> {
  if (targetGraph == null) return undefined;
  const draft = await requireOtherGraph(context.db, context.principal, targetGraph, "targetGraph");
  return release == null ? draft : stateOf(draft, await requireRelease(context, draft, release, "release"));
}

/** A mapping made by hand guides its neighbours' suggestions, as an approved one does. */
async function followed(context: Context, edited: EditedConcept): Promise<EditedConcept> {
  const { change } = edited;
  if (change)
    await requestFollowUp(context, { tx: context.db, graph: { id: change.graphId, revision: change.revision } });
  return edited;
}

@Resolver(() => Concept)
export class ConceptMappingsResolver {
  @FieldResolver(() => [types.Mapping], { description: "Without those to graphs that the caller may not read." })
  mappings(
    @Root() concept: ConceptRow,
    @Arg("target", () => String, { nullable: true, description: "A graph's key. Default: all of them, and IRIs." })
    target: string | null | undefined,
    @Ctx() context: Context,
  ): Promise<ReadMapping[]> {
    return readableMappings(context, concept, target ?? undefined);
  }

  @Mutation(() => ConceptPayload, {
    description:
      "Replaces a mapping to the same target, and the broken ones to that graph. `NONE` and the other relations replace each other.",
  })
  addMapping(
    @Input(types.AddMappingInput) input: types.AddMappingInput,
    @Ctx() context: Context,
  ): Promise<MutationPayload> {
    if (input.targetGraph != null) requireScope(context.principal, input.targetGraph);
    return payload(async () =>
      followed(context, await addMapping(context, editOf(input), await openTarget(context, input))),
    );
  }

  @Mutation(() => ConceptPayload)
  removeMapping(
    @Input(types.RemoveMappingInput) input: types.RemoveMappingInput,
    @Ctx() context: Context,
  ): Promise<MutationPayload> {
    if (input.targetGraph != null) requireScope(context.principal, input.targetGraph);
    return payload(async () => followed(context, await removeMapping(context, editOf(input))));
  }
}

@Resolver(() => Graph)
export class GraphMappingsResolver {
  @FieldResolver(() => [types.Crosswalk], {
    description: "For each graph that a mapping or a pending suggestion leads to, and that the caller may read.",
  })
  async crosswalks(@Root() graph: GraphRow, @Ctx() { db, principal }: Context): Promise<CrosswalkProgress[]> {
    return crosswalksOf(db, graph, await readableGraphs(db, principal));
  }

  @FieldResolver(() => types.Crosswalk, {
    nullable: true,
    description:
      "To one graph, even if nothing is mapped to it yet. Null if there is no such graph, and no mapping to it.",
  })
  async crosswalk(
    @Root() graph: GraphRow,
    @Arg("target", () => String) target: string,
    @Ctx() { db, principal }: Context,
  ): Promise<CrosswalkProgress | null> {
    requireScope(principal, target);
    if (target === graph.key || !isStorable(target)) return null;
    const progress = await progressOf(db, graph, target);
    return progress.target || progress.broken > 0 ? progress : null;
  }

  @Mutation(() => types.SetBaseIriPayload, { description: "It holds for the releases too, and is not in the history." })
  setBaseIri(
    @Input(types.SetBaseIriInput) input: types.SetBaseIriInput,
    @Ctx() { db }: Context,
  ): Promise<MutationPayload> {
    return payload(async () => ({ graph: await setBaseIri(db, input.graph, input.baseIri) }));
  }
}

@Resolver(() => types.Crosswalk)
export class CrosswalkResolver {
  @FieldResolver(() => [String], { description: "Of all the concepts in use that are in a state, in no order." })
  conceptKeys(
    @Root() { keysByState }: CrosswalkProgress,
    @Arg("state", () => types.CrosswalkState) state: CrosswalkState,
  ): string[] {
    return keysByState[state];
  }
}
