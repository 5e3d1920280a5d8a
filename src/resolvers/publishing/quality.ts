import { Arg, Args, Ctx, FieldResolver, Mutation, Resolver, Root } from "type-graphql";
import { unsortedList } from "../../common/paging.js";
import type { Graph as GraphRow } from "../../db/database.js";
import type { Concept as ConceptRow } from "../../graph/concepts.js";
import { type Finding, FINDING_KINDS, FINDING_ORDER, type FindingKind } from "../../publishing/quality.js";
import { First50, type PageArgs } from "../../schema/common.js";
import { Concept } from "../../schema/concept.js";
import { Graph } from "../../schema/graph.js";
import * as types from "../../schema/quality.js";
import { mendFinding } from "../../suggestions/mend-finding.js";
import { Connection } from "../request/connection.js";
import type { Context } from "../request/context.js";
import { Input, type MutationPayload, payload } from "../request/payload.js";
import { ofKind, tally } from "../request/tally.js";

/** What the fields of a `QualityReport` are resolved from. A bare list would be taken for several values. */
interface Report {
  all: Finding[];
}

@Resolver(() => Graph)
export class GraphQualityResolver {
  @FieldResolver(() => types.QualityReport)
  async quality(@Root() graph: GraphRow, @Ctx() { reports }: Context): Promise<Report> {
    return { all: await reports.findings(graph) };
  }
}

@Resolver(() => types.QualityReport)
export class QualityReportResolver {
  @FieldResolver(() => [types.FindingCount], { description: "Of the kinds that occur." })
  counts(@Root() { all }: Report): types.FindingCount[] {
    return tally(all, FINDING_KINDS);
  }

  @FieldResolver(() => types.FindingConnection, { description: "By kind, and then by label." })
  findings(
    @Root() { all }: Report,
    @Arg("kind", () => types.FindingKind, { nullable: true }) kind: FindingKind | null | undefined,
    @Args(() => First50) page: PageArgs,
  ): Connection<Finding> {
    return new Connection(unsortedList(ofKind(all, kind), FINDING_ORDER), page);
  }
}

@Resolver(() => types.Finding)
export class FindingResolver {
  @FieldResolver(() => Concept, { nullable: true, description: "Null if it has just been deleted." })
  concept(@Root() finding: Finding, @Ctx() { load }: Context): Promise<ConceptRow | null> {
    return load.concept(finding.conceptId);
  }

  @FieldResolver(() => Concept, {
    nullable: true,
    description:
      "The duplicate to keep, the needless parent, the related ancestor, or the heir of a deprecated concept.",
  })
  other(@Root() finding: Finding, @Ctx() { load }: Context): Promise<ConceptRow | null> {
    return load.concept(finding.otherId);
  }

  @Mutation(() => types.MendFindingPayload, { description: "Does what a finding's `remedy` says." })
  mendFinding(
    @Input(types.MendFindingInput) input: types.MendFindingInput,
    @Ctx() context: Context,
  ): Promise<MutationPayload> {
    return payload(() => mendFinding(context, input.graph, input.findingId));
  }
}
