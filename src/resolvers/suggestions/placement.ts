import { Ctx, FieldResolver, Query, Resolver, Root } from "type-graphql";
import { requireRole } from "../../access/permissions.js";
import { optionalRowId } from "../../common/global-id.js";
import { orRefusal, Refusal } from "../../common/refusal.js";
import type { Entity as EntityRow } from "../../db/database.js";
import type { Concept as ConceptRow } from "../../graph/concepts.js";
import { Concept } from "../../schema/concept.js";
import { Entity } from "../../schema/entity.js";
import { ParentRanking, ParentSuggestion, SuggestParentsInput } from "../../schema/placement.js";
import type { ParentProposal, Suggestion } from "../../suggestions/proposal.js";
import { likelyNamedConcepts, suggestParents } from "../../suggestions/suggest-parents.js";
import type { ParentRanking as Ranking, Term } from "../../suggestions/term-answers.js";
import type { Context } from "../request/context.js";
import { Input } from "../request/payload.js";

type Row = Suggestion<ParentProposal>;

/** Asks once for a term, however many of its parents are listed. Without a model, the queue can still be read. */
async function likelyNamed(context: Context, graphId: number, terms: readonly Term[]): Promise<number[][]> {
  const graph = await context.db.graph.findUniqueOrThrow({ where: { id: graphId } });
  const distinct = new Map(terms.map((term) => [JSON.stringify(term), term]));
  const found = await orRefusal(() => likelyNamedConcepts(context, graph, [...distinct.values()]));
  if (found instanceof Refusal) {
    if (found.code === "MODEL_UNAVAILABLE") return terms.map(() => []);
    throw found;
  }
  const idsByTerm = new Map([...distinct.keys()].map((key, index) => [key, found[index]]));
  return terms.map((term) => idsByTerm.get(JSON.stringify(term)) ?? []);
}

@Resolver(() => ParentSuggestion)
export class PlacementResolver {
  @Query(() => ParentRanking, { nullable: true, description: "Where in the taxonomy a concept belongs, best first." })
  suggestParents(@Input(SuggestParentsInput) input: SuggestParentsInput, @Ctx() context: Context): Promise<Ranking> {
    if (input.judge) requireRole(context.principal, "EDITOR", "Asking the language model");
    return suggestParents(context, {
      ...input,
      conceptId: optionalRowId("Concept", input.conceptId, "conceptId"),
      subtreeId: optionalRowId("Concept", input.subtreeId, "subtreeId"),
    });
  }

  @FieldResolver(() => String)
  label(@Root() { proposal }: Row): string {
    return proposal.label;
  }

  @FieldResolver(() => String, { nullable: true, description: "Of a new term." })
  definition(@Root() { proposal }: Row): string | undefined {
    return proposal.definition;
  }

  @FieldResolver(() => [String], {
    description: "Other spellings of the term in its list. The concept gets those names too.",
  })
  spellings(@Root() { proposal }: Row): string[] {
    return proposal.spellings ?? [];
  }

  @FieldResolver(() => Concept, { nullable: true, description: "The concept to be placed. Null for a new term." })
  concept(@Root() { proposal }: Row, @Ctx() { load }: Context): Promise<ConceptRow | null> {
    return load.concept(proposal.conceptId);
  }

  @FieldResolver(() => Concept, {
    nullable: true,
    description: "For a move that an audit proposes: the parent that it would leave.",
  })
  replacesParent(@Root() { proposal }: Row, @Ctx() { load }: Context): Promise<ConceptRow | null> {
    return load.concept(proposal.replacesParentId);
  }

  @FieldResolver(() => [Concept], {
    description:
      "Other concepts that have the term as a label or a synonym, then those that the model takes it to name.",
  })
  async likelyDuplicates(@Root() { graphId, proposal }: Row, @Ctx() context: Context): Promise<ConceptRow[]> {
    const { load } = context;
    const { label, definition, conceptId } = proposal;
    const [namesakes, likelyIds] = await Promise.all([
      load.conceptsMeant(graphId, label),
      load.batched(["duplicates", graphId], { label, definition, conceptId }, (terms) =>
        likelyNamed(context, graphId, terms),
      ),
    ]);
    const otherIds = likelyIds.filter((id) => !namesakes.some((namesake) => namesake.id === id));
    const others = (await Promise.all(otherIds.map(load.concept))).filter((concept) => concept !== null);
    return [...namesakes, ...others].filter(({ id }) => id !== conceptId);
  }

  @FieldResolver(() => [Entity], {
    description:
      "For a concept that `classifyEntities` found missing: the entities that showed it. Approval files those that are still unfiled under it.",
  })
  async entities(@Root() { proposal }: Row, @Ctx() { load }: Context): Promise<EntityRow[]> {
    const entities = await Promise.all((proposal.entityIds ?? []).map((id) => load.entity(id)));
    return entities.filter((entity) => entity !== null);
  }
}
