import { Field, Float, InputType, Int, ObjectType } from "type-graphql";
import type { MappingRelation as Relation } from "../common/concept-mappings.js";
import { enumType, Payload } from "./common.js";
import { Concept } from "./concept.js";
import { ConceptEditInput } from "./concept-edits.js";
import { Graph } from "./graph.js";

export const MappingRelation = enumType<Relation>("MappingRelation", {
  EXACT: "The two mean the same.",
  CLOSE: "The two can stand for each other in most uses.",
  BROAD: "The target is the broader of the two.",
  NARROW: "The target is the narrower of the two.",
  RELATED: "The two are associated, and neither holds the other.",
  NONE: "The target graph has nothing for the concept.",
});

@ObjectType({ description: "What a concept corresponds to in another graph, or outside this server." })
export class Mapping {
  @Field(() => MappingRelation) relation!: Relation;
  @Field(() => String, { nullable: true, description: "Null for an IRI that is under no graph's base." })
  targetGraph?: string;
  @Field(() => String, { nullable: true, description: "The key of `target`, or of the concept that is gone." })
  targetKey?: string;
  @Field(() => Concept, {
    nullable: true,
    description: "As it is now, after any merges and replacements. A viewer gets it from the published release.",
  })
  target?: Concept | null;
  @Field(() => String, { nullable: true, description: "Set where the mapping was given as an IRI." }) iri?: string;
  @Field(() => String, {
    nullable: true,
    description: "The target's release that it was made against. A viewer gets null.",
  })
  release?: string;
  @Field(() => String, { nullable: true, description: "Who made or approved it. A viewer gets null." }) madeBy?: string;
  @Field(() => String, { nullable: true, description: "What suggested it." }) model?: string;
  @Field(() => Float, { nullable: true }) confidence?: number;
  @Field(() => Boolean, { description: "The target has been deleted, or deprecated with no replacement." })
  isBroken!: boolean;
}

export const CrosswalkState = enumType("CrosswalkState", {
  MAPPED: "It has a mapping, be it `NONE`, and no broken one.",
  ONLY_BROADER: "It is a gap in the target, which `proposeGaps` takes.",
  NO_MATCH: "Its mapping is `NONE`.",
  BROKEN: "It has a broken mapping.",
  UNMAPPED: "It has no mapping of its own.",
  WAITING: "It has a pending suggestion.",
});

@ObjectType({ description: "How far the concepts in use have been mapped to another graph." })
export class Crosswalk {
  @Field(() => String) targetGraph!: string;
  @Field(() => Graph, { nullable: true, description: "Null if it has been deleted." }) target?: Graph;
  @Field(() => Int, { description: "Those with a mapping, be it `NONE`, and no broken one." }) mapped!: number;
  @Field(() => Int, { description: "Those with no mapping of their own." }) unmapped!: number;
  @Field(() => Int, { description: "Those with a broken mapping." }) broken!: number;
  @Field(() => Int, { description: "Those with a pending suggestion. They are in one of the other counts too." })
  waiting!: number;
  @Field(() => [String], { description: "Of the target's concepts that something is mapped to, in no order." })
  targetKeys!: string[];
}

@InputType({ description: "Give `iri`, or `targetGraph`. Without `targetKey`, all the mappings to that graph go." })
export class RemoveMappingInput extends ConceptEditInput {
  @Field(() => String, { nullable: true }) targetGraph?: string | null;
  @Field(() => String, { nullable: true }) targetKey?: string | null;
  @Field(() => String, { nullable: true }) iri?: string | null;
}

@InputType({ description: "Give `targetGraph` and `targetKey`, or `iri`. `NONE` takes only `targetGraph`." })
export class AddMappingInput extends RemoveMappingInput {
  @Field(() => MappingRelation, { defaultValue: "EXACT" }) relation!: Relation;
  @Field(() => String, { nullable: true, description: "The target's release. Default: its draft." })
  release?: string | null;
  @Field(() => Float, { nullable: true }) confidence?: number | null;
  @Field(() => Boolean, { defaultValue: false, description: "Whether the concept's other mappings to that graph go." })
  replace!: boolean;
}

@InputType()
export class SetBaseIriInput {
  @Field(() => String) graph!: string;
  @Field(() => String, { nullable: true, description: "Null removes it." }) baseIri?: string | null;
}

@ObjectType()
export class SetBaseIriPayload extends Payload {
  @Field(() => Graph, { nullable: true }) graph?: Graph;
}
