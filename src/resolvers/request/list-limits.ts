// Every list in an argument or an input has a limit, which is checked here before any resolver sees the list.
import {
  getNamedType,
  getNullableType,
  type GraphQLArgument,
  type GraphQLField,
  type GraphQLInputField,
  type GraphQLObjectType,
  type GraphQLSchema,
  isInputObjectType,
  isIntrospectionType,
  isListType,
  isNonNullType,
  isObjectType,
} from "graphql";
import { MAX_TEXTS } from "../../common/concept-texts.js";
import { Refusal } from "../../common/refusal.js";
import { MAX_CHOICES } from "../../graph/properties/attributes.js";
import { MAX_VALUES } from "../../graph/properties/save-properties.js";
import { MAX_ORDERED } from "../../graph/properties/sibling-order.js";
import { MAX_TERMS } from "../../suggestions/bulk-requests.js";
import { MAX_SEEDS } from "../../suggestions/expand-set.js";
import { type MutationPayload, payload } from "./payload.js";

type Values = Record<string, unknown>;
type InputValue = GraphQLArgument | GraphQLInputField;

const USUAL_LIMIT = 1000;
const MAX_DECIDED = 10_000;
const MAX_FILTERS = 20;

/** The lists whose limit is not the usual one: an input's field, or a field's argument. */
export const LIST_LIMITS: Record<string, number | undefined> = {
  "ApproveSuggestionsInput.ids": MAX_DECIDED,
  "ClassifyEntitiesInput.entityIds": MAX_TERMS,
  "Concept.entityCount.under": MAX_FILTERS,
  "DeclareAttributeInput.choices": MAX_CHOICES,
  "DeleteDocumentsInput.ids": MAX_DECIDED,
  "DraftSuggestionsInput.conceptIds": MAX_TERMS,
  "DraftSuggestionsInput.languages": 20,
  "ExpandSetInput.seeds": MAX_SEEDS,
  "ExtractFromEntitiesInput.entityIds": MAX_TERMS,
  "Graph.conceptByPath.slugs": 100,
  "Graph.entities.under": MAX_FILTERS,
  "OrderSiblingsInput.conceptIds": MAX_ORDERED,
  "PlaceTermsInput.conceptIds": MAX_TERMS,
  "PlaceTermsInput.terms": MAX_TERMS,
  "ProposeGapsInput.conceptKeys": MAX_TERMS,
  // A gateway sends all the references of one answer together.
  "Query._entities.representations": 10_000,
  "RejectSuggestionsInput.ids": MAX_DECIDED,
  "ReopenSuggestionsInput.ids": MAX_DECIDED,
  "SetAttributeValuesInput.values": MAX_VALUES,
  "SetAttributeValuesOfConceptsInput.values": 100,
  "SetConceptTextsInput.texts": MAX_TEXTS,
  "SuggestEntitiesInput.documentIds": MAX_TERMS,
  "SuggestTagsInput.documentIds": MAX_TERMS,
  "SuggestRelationsInput.documentIds": MAX_TERMS,
  "UpdateConceptInput.addSynonyms": MAX_TEXTS,
  "UpdateConceptInput.removeSynonyms": MAX_TEXTS,
};

const isList = ({ type }: InputValue | GraphQLField<unknown, unknown>): boolean => isListType(getNullableType(type));
const limitOf = (owner: string, { name }: InputValue): number => LIST_LIMITS[`${owner}.${name}`] ?? USUAL_LIMIT;

/** Enforces the limits, and states each in its list's description. */
export function limitLists(schema: GraphQLSchema): void {
  for (const type of Object.values(schema.getTypeMap())) {
    if (isInputObjectType(type)) describeLimits(type.name, Object.values(type.getFields()));
    if (!isObjectType(type) || isIntrospectionType(type)) continue;
    for (const field of Object.values(type.getFields())) {
      const owner = `${type.name}.${field.name}`;
      describeLimits(owner, field.args);
      if (field.args.some((arg) => isList(arg) || isInputObjectType(getNamedType(arg.type))))
        guard(owner, field as GraphQLField<unknown, unknown, Values>, type === schema.getMutationType());
    }
  }
}

function describeLimits(owner: string, inputs: readonly InputValue[]): void {
  for (const input of inputs.filter(isList))
    input.description = `${input.description ?? ""} At most ${limitOf(owner, input).toLocaleString("en")}.`.trim();
}

function guard(owner: string, field: GraphQLField<unknown, unknown, Values>, isMutation: boolean): void {
  const entry = field.subscribe ? "subscribe" : "resolve";
  const resolve = field[entry];
  field[entry] = (source, args, context, info) => {
    const refusal = excessIn(owner, field.args, args, []);
    if (!refusal) return resolve?.(source, args, context, info);
    if (isMutation) return refusedPayload(getNamedType(field.type) as GraphQLObjectType, refusal);
    throw refusal;
  };
}

function excessIn(owner: string, inputs: readonly InputValue[], values: Values, path: string[]): Refusal | undefined {
  for (const input of inputs) {
    const value = values[input.name];
    if (value == null) continue;
    // A refusal's field is given from within the input.
    const field = input.name === "input" ? path : [...path, input.name];
    const items: unknown[] = Array.isArray(value) ? value : [value];
    const limit = limitOf(owner, input);
    if (items.length > limit)
      return new Refusal("INVALID", `${input.name} has ${items.length} items, and the limit is ${limit}.`, field);
    const type = getNamedType(input.type);
    if (!isInputObjectType(type)) continue;
    const fields = Object.values(type.getFields());
    for (const [index, item] of items.entries()) {
      const refusal = excessIn(type.name, fields, item as Values, isList(input) ? [...field, `${index}`] : field);
      if (refusal) return refusal;
    }
  }
  return undefined;
}

function refusedPayload(type: GraphQLObjectType, refusal: Refusal): Promise<MutationPayload> {
  const required = Object.values(type.getFields()).filter((field) => isList(field) && isNonNullType(field.type));
  return payload(() => Promise.reject(refusal), Object.fromEntries(required.map(({ name }) => [name, [] as []])));
}
