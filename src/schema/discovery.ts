import { Field, InputType, Int, ObjectType } from "type-graphql";
import { Span } from "./entity.js";
import { Budgeted } from "./language-model.js";

@InputType({ description: "Queues the answers for terms that the graph's documents use and its taxonomy lacks." })
export class DiscoverTermsInput extends Budgeted {
  @Field(() => String) graph!: string;
  @Field(() => Int, { defaultValue: 200, description: "How many terms. At most 2,000." }) limit!: number;
}

@ObjectType({ description: "A sentence that uses a term, as its document had it when the term was found." })
export class TermExample {
  @Field(() => Span, { description: "In the document's text." }) span!: Span;
  @Field(() => String, { description: "What leads up to the span in its sentence." }) before!: string;
  @Field(() => String, { description: "What follows the span in its sentence." }) after!: string;
}

@ObjectType({ description: "How the documents used a term when `discoverTerms` found it." })
export class TermUsage {
  @Field(() => Int, { description: "Its occurrences, in any inflection." }) count!: number;
  @Field(() => Int) documentCount!: number;
  @Field(() => TermExample) example!: TermExample;
}
