import type { GraphQLObjectType, GraphQLResolveInfo, GraphQLSchema } from "graphql";
import { getMetadataStorage } from "type-graphql";

type Method = (...parameters: unknown[]) => unknown;

/**
 * type-graphql awaits the validation of each argument, even with validation off, and a tree has thousands of labels.
 * So field resolvers are bound to their methods directly, which makes a tree twice as fast. None has middleware, or needs its
 * arguments as class instances.
 */
export function callFieldResolversDirectly(schema: GraphQLSchema): void {
  const { fieldResolvers, objectTypes } = getMetadataStorage();
  for (const { kind, target, methodName, schemaName, params = [], getObjectType } of fieldResolvers) {
    const type = objectTypes.find((candidate) => candidate.target === getObjectType?.());
    if (kind !== "external" || !type) continue;
    const field = (schema.getType(type.name) as GraphQLObjectType).getFields()[schemaName];
    const resolver = new (target as new () => Record<string, Method>)();
    const parameters = params.toSorted((a, b) => a.index - b.index);
    field.resolve = (root: unknown, args: Record<string, unknown>, context: unknown, info: GraphQLResolveInfo) =>
      resolver[methodName](
        ...parameters.map((parameter) => {
          if (parameter.kind === "arg") return args[parameter.name];
          if (parameter.kind === "args") return args;
          if (parameter.kind === "root") return root;
          return parameter.kind === "info" ? info : context;
        }),
      );
  }
}
