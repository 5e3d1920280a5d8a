import { Ctx, FieldResolver, Query, Resolver, Root } from "type-graphql";
import { optionalRowId } from "../common/global-id.js";
import type { Concept as ConceptRow } from "../graph/concepts.js";
import { Concept } from "../schema/concept.js";
import { ParentRanking, ParentSuggestion, SuggestParentsInput } from "../schema/placement.js";
import type { ParentProposal, Suggestion } from "../suggestions/proposal.js";
import { type ParentRanking as Ranking, suggestParents } from "../suggestions/suggest-parents.js";
import type { Context } from "./context.js";
import { Input } from "./payload.js";

type Row = Suggestion<ParentProposal>;

@Resolver(() => ParentSuggestion)
export class PlacementResolver {
  @Query(() => ParentRanking, { nullable: true, description: "Where in the taxonomy a concept belongs, best first." })
  suggestParents(@Input(SuggestParentsInput) input: SuggestParentsInput, @Ctx() context: Context): Promise<Ranking> {
    return suggestParents(context, { ...input, conceptId: optionalRowId("Concept", input.conceptId, "conceptId") });
  }

  @FieldResolver(() => String)
  label(@Root() { proposal }: Row): string {
    return proposal.label;
  }

  @FieldResolver(() => Concept, { nullable: true, description: "Null once that concept has been deleted." })
  parent(@Root() { proposal }: Row, @Ctx() { load }: Context): Promise<ConceptRow | null> {
    return load.concept(proposal.parentId);
  }
}
