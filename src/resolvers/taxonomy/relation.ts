import { Arg, Args, Ctx, FieldResolver, Mutation, Resolver, Root } from "type-graphql";
import { RELATED, relationsOf } from "../../common/concept-properties.js";
import { rowId } from "../../common/global-id.js";
import { unsortedList } from "../../common/paging.js";
import type { Concept as ConceptRow } from "../../graph/concepts.js";
import {
  declareRelationType,
  relateConcepts,
  type RelationEdit,
  removeRelationType,
  unrelateConcepts,
} from "../../graph/properties/relations.js";
import type { GraphState } from "../../graph/reading/graph-state.js";
import { comparerOf } from "../../graph/reading/ordering.js";
import { First20, type PageArgs } from "../../schema/common.js";
import { Concept } from "../../schema/concept.js";
import { ConceptPayload } from "../../schema/concept-edits.js";
import { Graph } from "../../schema/graph.js";
import * as types from "../../schema/relation.js";
import { Connection } from "../request/connection.js";
import type { Context } from "../request/context.js";
import { inGraph } from "../request/open-graph.js";
import { editOf, Input, type MutationPayload, payload } from "../request/payload.js";

interface Link {
  type: string;
  concept: ConceptRow;
}

function relationEditOf(input: types.RelateConceptsInput): RelationEdit {
  return { ...editOf(input), otherId: rowId("Concept", input.otherId, "otherId") };
}

@Resolver(() => Concept)
export class ConceptRelationsResolver {
  @FieldResolver(() => types.RelationConnection, { description: "By type, and then by label." })
  async relations(
    @Root() concept: ConceptRow,
    @Arg("type", () => String, { nullable: true, description: "Default: all of them." })
    type: string | null | undefined,
    @Arg("includeDeprecated", () => Boolean, { defaultValue: false }) includeDeprecated: boolean,
    @Args(() => First20) page: PageArgs,
    @Ctx() { load }: Context,
  ): Promise<Connection<Link>> {
    const taxonomy = await load.taxonomy(concept);
    const wanted = relationsOf(concept).filter(({ name }) => type == null || name === type);
    const others = await Promise.all(wanted.map(async ({ key }) => taxonomy.conceptByKey(key)));
    // A file can relate a concept to one in another vocabulary. That link stays among its texts.
    const links = others.flatMap((other, index) =>
      other && (includeDeprecated || !other.deprecated) ? { type: wanted[index].name, concept: other } : [],
    );
    const list = unsortedList(links, {
      types: ["text", "text", "int"],
      valuesOf: (link) => [link.type, link.concept.label, link.concept.id],
      compareTexts: comparerOf(taxonomy.graph.language),
    });
    return new Connection(list, page);
  }

  @Mutation(() => ConceptPayload, { description: "Links two concepts, at both ends." })
  relateConcepts(
    @Input(types.RelateConceptsInput) input: types.RelateConceptsInput,
    @Ctx() context: Context,
  ): Promise<MutationPayload> {
    return payload(() => relateConcepts(context, relationEditOf(input)));
  }

  @Mutation(() => ConceptPayload)
  unrelateConcepts(
    @Input(types.UnrelateConceptsInput) input: types.UnrelateConceptsInput,
    @Ctx() context: Context,
  ): Promise<MutationPayload> {
    return payload(() => unrelateConcepts(context, relationEditOf(input)));
  }
}

@Resolver(() => Graph)
export class GraphRelationsResolver {
  @FieldResolver(() => [types.RelationType], {
    description: "`related`, which every graph has, and then the declared ones.",
  })
  async relationTypes(@Root() graph: GraphState, @Ctx() { load }: Context): Promise<types.RelationType[]> {
    const taxonomy = await load.taxonomy(inGraph(graph));
    return [{ name: RELATED, inverse: RELATED }, ...(await taxonomy.declarations()).relationTypes];
  }

  @Mutation(() => types.RelationTypePayload)
  declareRelationType(
    @Input(types.DeclareRelationTypeInput) input: types.DeclareRelationTypeInput,
    @Ctx() context: Context,
  ): Promise<MutationPayload> {
    return payload(() => declareRelationType(context, input));
  }

  @Mutation(() => types.RelationTypePayload, { description: "Its links go with it." })
  removeRelationType(
    @Input(types.RemoveRelationTypeInput) input: types.RemoveRelationTypeInput,
    @Ctx() context: Context,
  ): Promise<MutationPayload> {
    return payload(() => removeRelationType(context, input));
  }
}
