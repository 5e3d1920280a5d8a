import { Ctx, FieldResolver, Mutation, Resolver, Root } from "type-graphql";
import { requireRole } from "../../access/permissions.js";
import type { Graph as GraphRow, Webhook as Row } from "../../db/database.js";
import { createWebhook, deleteWebhook } from "../../publishing/webhooks.js";
import { Graph } from "../../schema/graph.js";
import * as types from "../../schema/webhook.js";
import type { Context } from "../request/context.js";
import { Needs } from "../request/guard.js";
import { Input, type MutationPayload, payload } from "../request/payload.js";

@Resolver(() => Graph)
export class WebhookResolver {
  @FieldResolver(() => [types.Webhook], { description: "Only an admin may read them, since a URL can hold a secret." })
  webhooks(@Root() graph: GraphRow, @Ctx() { db, principal }: Context): Promise<Row[]> {
    requireRole(principal, "ADMIN", "Graph.webhooks");
    return db.webhook.findMany({ where: { graphId: graph.id }, orderBy: { id: "asc" } });
  }

  @Needs("ADMIN")
  @Mutation(() => types.CreateWebhookPayload)
  createWebhook(
    @Input(types.CreateWebhookInput) input: types.CreateWebhookInput,
    @Ctx() { db, webhooks }: Context,
  ): Promise<MutationPayload> {
    return payload(() => createWebhook(db, input, webhooks));
  }

  @Needs("ADMIN")
  @Mutation(() => types.DeleteWebhookPayload, { description: "Its deliveries that still wait are dropped." })
  deleteWebhook(
    @Input(types.DeleteWebhookInput) input: types.DeleteWebhookInput,
    @Ctx() { db }: Context,
  ): Promise<MutationPayload> {
    return payload(() => deleteWebhook(db, input));
  }
}
