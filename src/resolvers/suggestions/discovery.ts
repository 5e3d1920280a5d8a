import { Ctx, FieldResolver, Mutation, Resolver, Root } from "type-graphql";
import type { DocumentHeading } from "../../graph/documents/documents.js";
import { SuggestionJobPayload } from "../../schema/bulk.js";
import * as types from "../../schema/discovery.js";
import { Document } from "../../schema/document.js";
import { ParentSuggestion, SynonymSuggestion } from "../../schema/placement.js";
import { requestBulk } from "../../suggestions/bulk-requests.js";
import type { TermUsage } from "../../suggestions/kinds/term.js";
import type { ParentProposal, Suggestion, SynonymProposal } from "../../suggestions/proposal.js";
import type { Context } from "../request/context.js";
import { Input, type MutationPayload, payload } from "../request/payload.js";

type Row = Suggestion<ParentProposal | SynonymProposal>;
type Example = TermUsage["example"] & { graphId: number };
type Usage = TermUsage & { example: Example };

const USAGE = { nullable: true, description: "Null unless `discoverTerms` found the term." };

function usageOf({ graphId, proposal: { usage } }: Row): Usage | undefined {
  return usage && { ...usage, example: { ...usage.example, graphId } };
}

@Resolver(() => types.TermExample)
export class DiscoveryResolver {
  @Mutation(() => SuggestionJobPayload, {
    description: "Queues parents and synonyms for the terms that the documents use and the taxonomy lacks.",
  })
  discoverTerms(
    @Input(types.DiscoverTermsInput) { graph, limit, maxRequests }: types.DiscoverTermsInput,
    @Ctx() context: Context,
  ): Promise<MutationPayload> {
    return payload(() => requestBulk(context, graph, { method: "DISCOVER", limit, maxRequests }));
  }

  @FieldResolver(() => Document, { nullable: true, description: "Null once it has been deleted." })
  async document(
    @Root() { graphId, documentKey }: Example,
    @Ctx() { db, load }: Context,
  ): Promise<DocumentHeading | null> {
    if (documentKey === undefined) return null;
    const id = await load.batched(["document ids", graphId], documentKey, async (keys) => {
      const where = { graphId, key: { in: [...keys] } };
      const rows = await db.document.findMany({ where, select: { id: true, key: true } });
      const ids = new Map(rows.map((row) => [row.key, row.id]));
      return keys.map((key) => ids.get(key));
    });
    return load.document(id);
  }
}

@Resolver(() => ParentSuggestion)
export class ParentUsageResolver {
  @FieldResolver(() => types.TermUsage, USAGE)
  usage(@Root() row: Row): Usage | undefined {
    return usageOf(row);
  }
}

@Resolver(() => SynonymSuggestion)
export class SynonymUsageResolver {
  @FieldResolver(() => types.TermUsage, USAGE)
  usage(@Root() row: Row): Usage | undefined {
    return usageOf(row);
  }
}
