import { FieldResolver, Resolver, Root } from "type-graphql";
import { DismissalSuggestion } from "../../schema/placement.js";
import type { DismissalProposal, Suggestion } from "../../suggestions/proposal.js";

type Row = Suggestion<DismissalProposal>;

@Resolver(() => DismissalSuggestion)
export class DismissalResolver {
  @FieldResolver(() => String)
  label(@Root() { proposal }: Row): string {
    return proposal.label;
  }

  @FieldResolver(() => String, { nullable: true })
  definition(@Root() { proposal }: Row): string | undefined {
    return proposal.definition;
  }

  @FieldResolver(() => [String], { description: "Other spellings of the term in its list." })
  spellings(@Root() { proposal }: Row): string[] {
    return proposal.spellings ?? [];
  }
}
