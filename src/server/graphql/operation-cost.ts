// An operation's cost is the number of values that its answer could hold, with a surcharge for what is slow to compute.
import {
  type DocumentNode,
  type FieldNode,
  getArgumentValues,
  getNamedType,
  getNullableType,
  getVariableValues,
  type GraphQLNamedType,
  type GraphQLObjectType,
  type GraphQLUnionType,
  isAbstractType,
  isInputObjectType,
  isListType,
  isUnionType,
  Kind,
  type OperationDefinitionNode,
  SchemaMetaFieldDef,
  type SelectionNode,
  type SelectionSetNode,
  TypeMetaFieldDef,
} from "graphql";
import { MAX_PAGE_SIZE } from "../../common/paging.js";
import { Refusal } from "../../common/refusal.js";
import type { Budget } from "../../resolvers/request/context.js";
import { schema } from "../../resolvers/executable-schema.js";
import type { Limits } from "../config.js";

const MODEL_CALL = 50_000;
const MUTATION = 5000;
const HISTORY_SEARCH = 5000;
/** What a field costs in place of 1. */
const SURCHARGES: Partial<Record<string, number>> = {
  "Query.suggestParents": MODEL_CALL,
  "Query.extractConcepts": MODEL_CALL,
  "Query.expandSet": MODEL_CALL,
  "Query.classify": MODEL_CALL,
  "Query.tagDocument": MODEL_CALL,
  "Query.__schema": MODEL_CALL,
  "ConceptSuggestion.suggestedParents": 500,
  "ParentSuggestion.similarSiblings": 100,
  "ParentSuggestion.likelyDuplicates": 100,
  "ParentSuggestion.entities": 100,
  "ParentSuggestion.adopts": 10,
  "Suggestion.rivals": 10,
  "Query._service": MODEL_CALL,
  "Graph.diff": MODEL_CALL,
  "Graph.quality": MODEL_CALL,
  "Diff.entries": 5000,
  "Diff.counts": 5000,
  "QualityReport.findings": 5000,
  "QualityReport.counts": 5000,
  "Graph.crosswalks": 5000,
  "Graph.search": 5000,
  "Graph.tree": 100,
  "Graph.outline": 5000,
  "Graph.crosswalk": MODEL_CALL,
  "Crosswalk.conceptKeys": 5000,
  "Crosswalk.targetKeys": 5000,
  "Concept.mappingSuggestions": 10,
  "Graph.conceptByPath": 100,
  "Concept.entityCount": 100,
  "Concept.relations": 10,
  "Concept.neighbourhood": 5000,
  "Entity.neighbourhood": 5000,
  "Graph.approvalPreview": 5000,
  "Change.effects": 5000,
  "Change.extent": 500,
  "Model.drift": 1000,
  "Concept.descendants": 100,
  "Concept.ancestors": 10,
};
/** For a list with no page size or limit. */
const USUAL_LIST_SIZE = 10;

export interface Measure {
  cost: number;
  depth: number;
  /** With every fragment written out. */
  fields: number;
  /** Whether it meets an interface, a union or an input object. */
  hasComplexTypes: boolean;
}

const NOTHING: Measure = { cost: 0, depth: 0, fields: 0, hasComplexTypes: false };

/** Takes a valid document. Returns nothing if the variables are wrong, which execution reports before it does any work. */
export function checkCost(
  document: DocumentNode,
  operation: OperationDefinitionNode,
  givenVariables: Record<string, unknown> | null | undefined,
  limits: Limits,
): (Measure & { budget: Budget }) | undefined {
  const definitions = operation.variableDefinitions ?? [];
  const { coerced } = getVariableValues(schema, definitions, givenVariables ?? {}, { maxErrors: 1 });
  const root = schema.getRootType(operation.operation);
  if (!coerced || !root) return undefined;
  const meter = new CostMeter(document, coerced);
  const measure = meter.selections(operation.selectionSet, root, USUAL_LIST_SIZE);
  if (measure.depth > limits.depth)
    throw new Refusal("TOO_COSTLY", `The query has a depth of ${measure.depth}, and the limit is ${limits.depth}.`);
  // Written so that a cost of NaN is refused too.
  if (!(measure.cost <= limits.cost)) {
    const advice = "Ask for smaller pages with `first`, or for fewer model calls";
    throw new Refusal(
      "TOO_COSTLY",
      `The query has a cost of ${measure.cost}, and the limit is ${limits.cost}. ${advice}.`,
    );
  }
  return { ...measure, budget: { left: limits.cost - measure.cost, pricePerTreeEntry: meter.pricePerTreeEntry } };
}

/** A field of an interface costs the same through each type that implements it. */
function surchargeOf(parent: GraphQLObjectType | GraphQLUnionType, field: string): number | undefined {
  // A union has no interfaces, and no field but `__typename`.
  const owners = isUnionType(parent) ? [] : [parent, ...parent.getInterfaces()];
  return owners.map(({ name }) => SURCHARGES[`${name}.${field}`]).find((surcharge) => surcharge !== undefined);
}

interface PricedArguments {
  first?: number;
  limit?: number;
  input?: { limit?: number };
  keys?: unknown[];
  representations?: unknown[];
  mode?: string;
  search?: string;
}

/** Undefined unless the arguments make the field a slow search. */
function costOfSearch(field: string, { mode, search }: PricedArguments): number | undefined {
  if (mode === "MEANING") return MODEL_CALL;
  return field === "changes" && search ? HISTORY_SEARCH : undefined;
}

function sizeAskedFor({ first, limit, input, keys, representations }: PricedArguments): number | undefined {
  const asked = first ?? limit ?? input?.limit ?? keys?.length;
  // A size out of range is refused later. Here, a negative one must not cancel other costs.
  return asked === undefined ? representations?.length : Math.min(Math.max(asked, 1), MAX_PAGE_SIZE);
}

class CostMeter {
  /** The most that an entry of any tree in the operation can cost. */
  pricePerTreeEntry = 1;

  /** Fragments that each spread the next twice would take exponential time without this. */
  readonly #fragments = new Map<string, Measure>();

  constructor(
    private readonly document: DocumentNode,
    private readonly variables: Record<string, unknown>,
  ) {}

  /** `listSize` is the size that the field above asked for: it applies to the lists among these selections. */
  selections({ selections }: SelectionSetNode, type: GraphQLNamedType, listSize: number): Measure {
    return selections
      .map((selection) => this.#selection(selection, type, listSize))
      .reduce((total, { cost, depth, fields, hasComplexTypes }) => ({
        cost: total.cost + cost,
        depth: Math.max(total.depth, depth),
        fields: total.fields + fields,
        hasComplexTypes: total.hasComplexTypes || hasComplexTypes,
      }));
  }

  #selection(node: SelectionNode, type: GraphQLNamedType, listSize: number): Measure {
    if (node.kind === Kind.FIELD) return this.#field(node, type as GraphQLObjectType, listSize);
    if (node.kind === Kind.INLINE_FRAGMENT)
      return this.selections(node.selectionSet, schema.getType(node.typeCondition?.name.value ?? "") ?? type, listSize);
    const key = `${node.name.value} ${listSize}`;
    let measure = this.#fragments.get(key);
    if (!measure) {
      const fragment = this.document.definitions
        .filter((definition) => definition.kind === Kind.FRAGMENT_DEFINITION)
        .find(({ name }) => name.value === node.name.value);
      measure = fragment ? this.#selection({ ...fragment, kind: Kind.INLINE_FRAGMENT }, type, listSize) : NOTHING;
      this.#fragments.set(key, measure);
    }
    return measure;
  }

  #field(node: FieldNode, parent: GraphQLObjectType, listSize: number): Measure {
    const name = node.name.value;
    const usualCost = parent.name === "Mutation" ? MUTATION : (surchargeOf(parent, name) ?? 1);
    if (!node.selectionSet) return { ...NOTHING, cost: usualCost, depth: 1, fields: 1 };

    const field = [SchemaMetaFieldDef, TypeMetaFieldDef].find((meta) => meta.name === name) ?? parent.getFields()[name];
    const args: PricedArguments = getArgumentValues(field, node, this.variables);
    const size = sizeAskedFor(args);
    const outer = getNullableType(field.type);
    const isList = isListType(outer);
    const isListOfLists = isList && isListType(getNullableType(outer.ofType));
    const type = getNamedType(field.type);
    // The entries of a tree are charged for as they are found, each as if it were at every level.
    const isOfTree = ["TreeEntry", "OutlineEntry"].includes(type.name);
    const count = isList && !isOfTree ? (size ?? listSize) * (isListOfLists ? USUAL_LIST_SIZE : 1) : 1;
    // A connection is no list itself, so the size that it asks for is that of the lists inside it.
    const innerListSize = isList ? USUAL_LIST_SIZE : (size ?? USUAL_LIST_SIZE);
    const inner = this.selections(node.selectionSet, type, innerListSize);
    if (isOfTree) this.pricePerTreeEntry = Math.max(this.pricePerTreeEntry, inner.cost);
    return {
      cost: (costOfSearch(name, args) ?? usualCost) + count * inner.cost,
      depth: 1 + inner.depth,
      fields: 1 + inner.fields,
      hasComplexTypes:
        inner.hasComplexTypes ||
        isAbstractType(type) ||
        field.args.some((arg) => isInputObjectType(getNamedType(arg.type))),
    };
  }
}
