import { ArgsType, Field, ID, InputType, Int, ObjectType } from "type-graphql";
import { TEXT_KINDS } from "../common/concept-texts.js";
import { ChangePayload } from "./change.js";
import { connectionOf, enumType, First50, Node } from "./common.js";

export const TextKind = enumType("TextKind", Object.fromEntries(TEXT_KINDS.map((kind) => [kind, null])));

@ObjectType({
  description: "A label, a note, a notation, or the IRI of a related concept. The kinds are those of SKOS.",
})
export class ConceptText {
  @Field(() => TextKind) kind!: string;
  @Field(() => String) value!: string;
  @Field(() => String, { nullable: true }) language?: string;
}

@ObjectType({ implements: Node, simpleResolvers: true })
export class Concept {
  @Field(() => String, {
    description: "The user's own identifier (a code or an IRI), or one made at creation. Survives export.",
  })
  key!: string;
  @Field(() => Boolean) deprecated!: boolean;
  @Field(() => String, { description: "Names it in a URL, among its siblings. It stays when the label changes." })
  slug!: string;
}

@ArgsType()
export class ConceptListArgs extends First50 {
  @Field(() => Boolean, { defaultValue: false }) includeDeprecated!: boolean;
}

@ArgsType()
export class SiblingListArgs extends ConceptListArgs {
  @Field(() => String, {
    nullable: true,
    description:
      "Whose labels and alphabet to sort by. Default: the request's `Accept-Language`, and then the graph's.",
  })
  language?: string | null;
}

@ObjectType({
  simpleResolvers: true,
  description: "A concept in a tree, with as many levels below it as were asked for.",
})
export class TreeEntry {
  @Field(() => Concept) concept!: Concept;
  @Field(() => [TreeEntry]) children!: TreeEntry[];
}

@ObjectType()
export class OutlineEntry {
  @Field(() => Concept) concept!: Concept;
  @Field(() => Int, { description: "0 for a root. Its parent is the last entry before it that is less deep." })
  depth!: number;
}

@ObjectType({ description: "A whole taxonomy as a list, in the order of its tree." })
export class Outline {
  @Field(() => [OutlineEntry], { description: "A concept with several parents stands under that nearest to the top." })
  entries!: OutlineEntry[];
  @Field(() => String, { description: "Changes when an entry's place, id, key or label in the graph's language does." })
  digest!: string;
}

const MatchKind = enumType("MatchKind", {
  KEY: null,
  NOTATION: null,
  PREFERRED_LABEL: null,
  ALTERNATIVE_LABEL: null,
  HIDDEN_LABEL: null,
});

@ObjectType({ description: "The text of a concept that a search found it by." })
class SearchMatch {
  @Field(() => MatchKind) kind!: string;
  @Field(() => String) value!: string;
  @Field(() => String, { nullable: true }) language?: string;
}

@ObjectType()
class SearchEdge {
  @Field(() => SearchMatch, { nullable: true, description: "Null, except in a search by `TEXT`." }) match?: SearchMatch;
}

export const ConceptConnection = connectionOf("Concept", () => Concept, SearchEdge);

@InputType()
export class CreateConceptInput {
  @Field(() => String) graph!: string;
  @Field(() => String) label!: string;
  @Field(() => String, { nullable: true }) key?: string | null;
  @Field(() => String, { nullable: true }) definition?: string | null;
  @Field(() => [ID], { nullable: true }) parentIds?: string[] | null;
}

@ObjectType()
export class CreateConceptPayload extends ChangePayload {
  @Field(() => Concept, { nullable: true }) concept?: Concept;
}
