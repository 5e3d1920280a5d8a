import { Arg, Args, Ctx, Mutation, Query, Resolver } from "type-graphql";
import { createKey, keysFor, revokeKey } from "../access/keys.js";
import { type Principal, requireScope } from "../access/permissions.js";
import { checkedText, MAX_LENGTH } from "../common/text.js";
import type { ApiKey as Row } from "../db/database.js";
import * as types from "../schema/api-key.js";
import { First50, type PageArgs } from "../schema/common.js";
import { type Connection, NO_OWNER, storedConnection } from "./request/connection.js";
import type { Context } from "./request/context.js";
import { Needs } from "./request/guard.js";
import { Input, type MutationPayload, payload } from "./request/payload.js";

@Resolver()
export class ApiKeyResolver {
  @Query(() => types.ApiKey, { nullable: true, description: "The key of this request. Null if it needed none." })
  currentApiKey(@Ctx() { principal }: Context): Principal {
    return principal;
  }

  @Needs("ADMIN")
  @Query(() => types.ApiKeyConnection, { description: "By name, revoked ones included." })
  apiKeys(
    @Arg("graph", () => String, { nullable: true, description: "Only the keys for this graph." })
    graph: string | null | undefined,
    @Args(() => First50) page: PageArgs,
    @Ctx() context: Context,
  ): Connection<Row> {
    if (graph != null) checkedText(graph, "graph", MAX_LENGTH.label);
    return storedConnection(context, keysFor(graph ?? context.principal?.graph ?? null), NO_OWNER, page);
  }

  @Needs("ADMIN")
  @Mutation(() => types.CreateApiKeyPayload, { description: "An open server asks for keys from then on." })
  createApiKey(
    @Input(types.CreateApiKeyInput) input: types.CreateApiKeyInput,
    @Ctx() { db, principal }: Context,
  ): Promise<MutationPayload> {
    requireScope(principal, input.graph ?? null);
    return payload(() => createKey(db, input));
  }

  @Needs("ADMIN")
  @Mutation(() => types.RevokeApiKeyPayload, { description: "Takes effect at once, on every server and open socket." })
  revokeApiKey(
    @Input(types.RevokeApiKeyInput) { name }: types.RevokeApiKeyInput,
    @Ctx() { db, principal }: Context,
  ): Promise<MutationPayload> {
    return payload(async () => ({ apiKey: await revokeKey(db, name, principal?.graph ?? null) }));
  }
}
