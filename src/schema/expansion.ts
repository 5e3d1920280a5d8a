import { Field, ID, InputType, Int, ObjectType } from "type-graphql";
import { enumType } from "./common.js";
import { Model } from "./model.js";
import { Suggestion } from "./suggestion.js";

const ClassGuidance = enumType("ClassGuidance", {
  LENIENT: "A positive name scores the entities. Those that a negative name fits clearly better are dropped.",
  STRICT: "As in the paper: those that a negative name fits at all better are dropped.",
  NO_FILTER: "A positive name scores the entities.",
  NONE: "No class names at all.",
});
const Aggregator = enumType("Aggregator", {
  RECIPROCAL_RANK: "Sums an entity's reciprocal ranks over the samples of members.",
  SCORE: "Sums its scores, min-max scaled within each sample.",
});
const MemberScoring = enumType("MemberScoring", {
  MOSTLY_GLOBAL: "Likeness to six members counts three times as much as fit to the class name.",
  PAPER: "The geometric mean of the local and global scores.",
  AUTHORS:
    "As in the code of the paper's authors: local against a pattern filled with members, and weighted five to one.",
});
const NameGeneration = enumType("NameGeneration", { ONCE: null, TWICE: null, EVERY_ROUND: "As in the paper." });
const MemberEvidence = enumType("MemberEvidence", {
  ALL: "Mentions, the words around them, the lists that a name stands in, and its own name and description.",
  MENTIONS: "Mentions alone, as in the paper, wherever there are any. It implies the ranking ORDER_ADDED.",
});
const ClassFit = enumType("ClassFit", {
  CENTRED: "Compares what sets the class name apart from other classes with the entity's mentions, lists and name.",
  PAPER: "The mean of the five best cosines between the entity's mentions and the class name's patterns.",
});
const MemberRanking = enumType("MemberRanking", {
  PROBABILITY: "Grows a core of the set, and ranks all candidates by a model that compares them with it.",
  ORDER_ADDED: "As in the paper: grows the set to its full size.",
});

@InputType({ description: "A field that is left out takes the default, which is whatever validates best." })
export class ExpansionOptions {
  @Field(() => ClassGuidance, { nullable: true }) guidance?: keyof typeof ClassGuidance;
  @Field(() => Aggregator, { nullable: true }) aggregator?: keyof typeof Aggregator;
  @Field(() => MemberScoring, { nullable: true }) scoring?: keyof typeof MemberScoring;
  @Field(() => NameGeneration, { nullable: true }) nameGeneration?: keyof typeof NameGeneration;
  @Field(() => MemberEvidence, { nullable: true }) evidence?: keyof typeof MemberEvidence;
  @Field(() => ClassFit, { nullable: true }) classFit?: keyof typeof ClassFit;
  @Field(() => MemberRanking, { nullable: true }) ranking?: keyof typeof MemberRanking;
}

@InputType({ description: "Give `seeds` (entity names), or `conceptId` to grow that concept's entities." })
export class ExpandSetInput {
  @Field(() => String) graph!: string;
  @Field(() => [String], { nullable: true, description: "Entities, or any words of the documents." })
  seeds?: string[] | null;
  @Field(() => ID, { nullable: true }) conceptId?: string | null;
  @Field(() => [String], {
    nullable: true,
    description: "Entity names that do not belong: they steer the search as well as staying out of it.",
  })
  exclude?: string[] | null;
  @Field(() => Int, { defaultValue: 50, description: "At most 200." }) limit!: number;
  @Field(() => String, { nullable: true, description: "The name of the class, in the plural, if you know it." })
  className?: string | null;
  @Field(() => ExpansionOptions, { nullable: true }) options?: ExpansionOptions | null;
}

@ObjectType({ implements: Suggestion })
export class MemberSuggestion {}

@ObjectType()
export class SetExpansion {
  @Field(() => String, { nullable: true }) className?: string;
  @Field(() => [String]) negativeClassNames!: string[];
  @Field(() => [String], { description: "What kept the answer from being as good as it could be." })
  warnings!: string[];
  @Field(() => [MemberSuggestion]) suggestions!: MemberSuggestion[];
  @Field(() => [MemberSuggestion], {
    description: "The seeds that were given. Approve them too, to commit the whole set.",
  })
  seeds!: MemberSuggestion[];
  @Field(() => Model, { nullable: true, description: "Null when pretrained weights answered alone." }) model?: Model;
}
