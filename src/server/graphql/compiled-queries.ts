import {
  type DocumentNode,
  type FormattedExecutionResult,
  getOperationAST,
  GraphQLError,
  type OperationDefinitionNode,
  BREAK,
  valueFromASTUntyped,
  visit,
} from "graphql";
import { type CompiledQuery, compileQuery, isCompiledQuery } from "graphql-jit";
import { LRUCache } from "lru-cache";
import type { Context } from "../../resolvers/request/context.js";
import { schema } from "../../resolvers/executable-schema.js";
import { formatGraphQLError } from "../errors.js";
import type { Measure } from "./operation-cost.js";

const MAX_COMPILED_FIELDS = 200;
const MAX_KEPT_QUERIES = 200;

export interface Operation {
  document: DocumentNode;
  operation: OperationDefinitionNode;
}

/** Compiles a query to JavaScript once it has come a second time. */
export class CompiledQueries {
  /** A query is "seen" after its first coming, and "interpreted" if it cannot be compiled. */
  readonly #queries = new LRUCache<OperationDefinitionNode, CompiledQuery | "seen" | "interpreted">({
    max: MAX_KEPT_QUERIES,
  });
  /** The compiled ones that are alone in their documents, by the text that a client sent. */
  readonly #byText = new LRUCache<string, Operation>({ max: MAX_KEPT_QUERIES });

  /** A query that has been parsed, validated and compiled before. */
  known(text: string): Operation | undefined {
    return this.#byText.get(text);
  }

  /** Undefined if the query is left to the interpreter. */
  async execute(
    query: Operation,
    measure: Measure,
    variables: Record<string, unknown> | undefined,
    context: Context,
  ): Promise<FormattedExecutionResult | undefined> {
    // graphql-jit ignores the defaults of an input object's fields, and does not wait for type-graphql to resolve a type.
    if (measure.hasComplexTypes || measure.fields > MAX_COMPILED_FIELDS) return undefined;
    const compiled = this.#compiled(query);
    if (!compiled) return undefined;
    const { data, errors } = await compiled.query(undefined, context, withDefaults(query.operation, variables));
    if (!errors) return { data };
    return {
      data,
      errors: errors.map(({ message, locations, path, originalError }) =>
        formatGraphQLError({ message, locations, path }, originalError ?? new GraphQLError(message)),
      ),
    };
  }

  #compiled({ document, operation }: Operation): CompiledQuery | undefined {
    const known = this.#queries.get(operation);
    const state = known === "seen" ? compile(document, operation) : (known ?? "seen");
    if (state !== known) this.#queries.set(operation, state);
    if (typeof state === "string") return undefined;
    const text = document.loc?.source.body;
    if (text && !this.#byText.has(text) && getOperationAST(document)) this.#byText.set(text, { document, operation });
    return state;
  }
}

/** graphql-jit ignores the default of a non-null variable, and takes an omitted `$valueOf` from an object's prototype. */
function withDefaults(
  { variableDefinitions = [] }: OperationDefinitionNode,
  given: Record<string, unknown> | undefined,
): Record<string, unknown> {
  const variables = Object.create(null) as Record<string, unknown>;
  for (const { variable, defaultValue } of variableDefinitions)
    if (defaultValue) variables[variable.name.value] = valueFromASTUntyped(defaultValue);
  return Object.assign(variables, given);
}

function compile(document: DocumentNode, operation: OperationDefinitionNode): CompiledQuery | "interpreted" {
  if (hasDirectives(document)) return "interpreted";
  const result = compileQuery(schema, document, operation.name?.value);
  return isCompiledQuery(result) ? result : "interpreted";
}

/** graphql-jit loses fields where `@include` or `@skip` meets a fragment. */
function hasDirectives(document: DocumentNode): boolean {
  let found = false;
  visit(document, {
    Directive() {
      found = true;
      return BREAK;
    },
  });
  return found;
}
