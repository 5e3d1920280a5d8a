import { Ctx, FieldResolver, Resolver, Root } from "type-graphql";
import type { Concept as ConceptRow } from "../../graph/concepts.js";
import { Concept } from "../../schema/concept.js";
import { SynonymSuggestion } from "../../schema/placement.js";
import type { Suggestion, SynonymProposal } from "../../suggestions/proposal.js";
import type { Context } from "../request/context.js";

type Row = Suggestion<SynonymProposal>;

@Resolver(() => SynonymSuggestion)
export class SynonymResolver {
  @FieldResolver(() => String)
  label(@Root() { proposal }: Row): string {
    return proposal.label;
  }

  @FieldResolver(() => String, { nullable: true, description: "As the list gave it. Approval does not store it." })
  definition(@Root() { proposal }: Row): string | undefined {
    return proposal.definition;
  }

  @FieldResolver(() => [String], {
    description: "Other spellings of the term in its list. The concept gets those names too.",
  })
  spellings(@Root() { proposal }: Row): string[] {
    return proposal.spellings ?? [];
  }

  @FieldResolver(() => Concept, {
    nullable: true,
    description: "The concept that the term names. Null once it has been deleted.",
  })
  concept(@Root() { proposal }: Row, @Ctx() { load }: Context): Promise<ConceptRow | null> {
    return load.concept(proposal.conceptId);
  }

  @FieldResolver(() => [Concept], { description: "From a root down to the concept." })
  path(@Root() { graphId, proposal }: Row, @Ctx() { load }: Context): Promise<ConceptRow[]> {
    return load.path({ graphId }, proposal.conceptId);
  }
}
