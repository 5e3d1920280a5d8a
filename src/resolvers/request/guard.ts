// Every operation enters through a root field, so the checks stand here once. Only mappings lead on to another graph, and
// `src/access/other-graphs.ts` checks those.
import {
  getNamedType,
  type GraphQLArgument,
  type GraphQLFieldResolver,
  GraphQLID,
  type GraphQLInputField,
  type GraphQLSchema,
  isInputObjectType,
} from "graphql";
import { Extensions } from "type-graphql";
import { requireRole, requireScope } from "../../access/permissions.js";
import { parseGlobalId } from "../../common/global-id.js";
import { Refusal } from "../../common/refusal.js";
import type { Role } from "../../db/database.js";
import { handlerOf } from "../../suggestions/kinds/registry.js";
import { type Context, limitCaching } from "./context.js";
import { isForViewers } from "./field-access.js";
import { isRowType } from "./loaders.js";

type Values = Record<string, unknown>;
type Resolve = GraphQLFieldResolver<unknown, Context, Values>;

/** For a root field that needs more than its kind does: a reader for queries and subscriptions, an editor for mutations. */
export function Needs(role: Role): ReturnType<typeof Extensions> {
  return Extensions({ role });
}

function usualRole(rootType: string, field: string): Role {
  if (rootType === "Mutation") return "EDITOR";
  return isForViewers(rootType, field) ? "VIEWER" : "READER";
}

export function guardRootFields(schema: GraphQLSchema): void {
  for (const root of [schema.getQueryType(), schema.getMutationType(), schema.getSubscriptionType()]) {
    for (const field of Object.values(root?.getFields() ?? {})) {
      const isMutation = root?.name === "Mutation";
      const role = (field.extensions.role as Role | undefined) ?? usualRole(root?.name ?? "", field.name);
      const entry = field.subscribe ? "subscribe" : "resolve";
      const resolve = field[entry] as Resolve;
      const guarded: Resolve = async (source, args, context, info) => {
        const { principal } = context;
        requireRole(principal, role, field.name);
        if (principal?.graph) {
          for (const graph of await Promise.all([...graphsNamed(field.args, args, context)]))
            if (graph !== undefined) requireScope(principal, graph);
        }
        // Only `graph` can give a release, and so an answer that lasts.
        if (field.name !== "graph") limitCaching(context, "draft");
        const result = await resolve(source, args, context, info);
        if (isMutation) context.load.forgetDrafts();
        return result;
      };
      field[entry] = guarded;
    }
  }
}

/** The key of the graph behind each `graph` and each id in the arguments. What does not exist is the resolver's to report. */
function* graphsNamed(
  inputs: readonly (GraphQLArgument | GraphQLInputField)[],
  values: Values,
  context: Context,
): Generator<Promise<string | undefined>> {
  for (const input of inputs) {
    const type = getNamedType(input.type);
    for (const value of [values[input.name] ?? []].flat()) {
      if (isInputObjectType(type)) yield* graphsNamed(Object.values(type.getFields()), value as Values, context);
      else if (type === GraphQLID) yield* graphsOfId(value as string, context);
      else if (input.name === "graph") yield Promise.resolve(value as string);
    }
  }
}

function graphsOfId(text: string, context: Context): Promise<string | undefined>[] {
  const suggestion = context.suggestionIds.read(text);
  if (suggestion instanceof Refusal) return [graphOfRow(parseGlobalId(text), context)];
  const { graphId, proposal } = suggestion;
  const otherGraph = handlerOf(proposal).otherGraph?.(proposal);
  return [graphOfRow({ type: "Graph", id: graphId }, context), Promise.resolve(otherGraph)];
}

async function graphOfRow(parsed: ReturnType<typeof parseGlobalId>, { load }: Context): Promise<string | undefined> {
  if (!parsed || !isRowType(parsed.type)) return undefined;
  const row = parsed.releaseId ? await load.row("Release", parsed.releaseId) : await load.row(parsed.type, parsed.id);
  if (!row) return undefined;
  const graph = await load.row("Graph", "graphId" in row ? row.graphId : row.id);
  return graph?.key;
}
