// Where a placement puts its term: under a concept, under terms that await approval, or at the top. And over which children.
import { Arg, Ctx, FieldResolver, Int, Resolver, Root } from "type-graphql";
import { checkedRange } from "../../common/text.js";
import type { Concept as ConceptRow } from "../../graph/concepts.js";
import { findEdges, type Link } from "../../graph/edges.js";
import { closestConcepts } from "../../models/parent-ranker.js";
import { Concept } from "../../schema/concept.js";
import { ParentSuggestion } from "../../schema/placement.js";
import {
  awaitedTerms,
  conceptsOfTerms,
  homesOf,
  subjectsAbove,
  type TermConcepts,
} from "../../suggestions/nesting/terms-above.js";
import type { ParentProposal } from "../../suggestions/proposal.js";
import type { Context } from "../request/context.js";

const MAX_SIBLINGS = 20;

type Row = { graphId: number; proposal: ParentProposal };

const textOfLink = ({ parentId, childId }: Link): string => `${parentId} ${childId}`;

async function termConcepts({ db, load }: Context, { graphId, proposal }: Row): Promise<TermConcepts> {
  if (!proposal.above) return new Map();
  return load.batched(["terms", graphId], proposal, async (proposals) => {
    const concepts = await conceptsOfTerms(db, graphId, subjectsAbove(proposals));
    return proposals.map(() => concepts);
  });
}

async function parentIdOf(context: Context, row: Row): Promise<number | undefined> {
  const { above, parentId } = row.proposal;
  return above ? (await termConcepts(context, row)).get(above[0].subject) : parentId;
}

@Resolver(() => ParentSuggestion)
export class PositionResolver {
  @FieldResolver(() => Concept, {
    nullable: true,
    description:
      "Null once that concept has been deleted, while the parent is a term that awaits approval, and at the top of the taxonomy.",
  })
  async parent(@Root() row: Row, @Ctx() context: Context): Promise<ConceptRow | null> {
    return context.load.concept(await parentIdOf(context, row));
  }

  @FieldResolver(() => String, {
    nullable: true,
    description: "With `nest`: the term of the same batch that it goes under.",
  })
  parentTerm(@Root() { proposal }: Row): string | undefined {
    return proposal.above?.[0].label;
  }

  @FieldResolver(() => [Concept], {
    description: "From a root down to the parent. While that awaits approval: down to the nearest concept above it.",
  })
  async path(@Root() row: Row, @Ctx() context: Context): Promise<ConceptRow[]> {
    const nearestId = homesOf(row.proposal, await termConcepts(context, row)).at(0);
    return nearestId ? context.load.path(row, nearestId) : [];
  }

  @FieldResolver(() => [String], {
    description: "The terms that await approval, from the end of `path` down to the parent.",
  })
  async termPath(@Root() row: Row, @Ctx() context: Context): Promise<string[]> {
    return awaitedTerms(row.proposal, await termConcepts(context, row))
      .map(({ label }) => label)
      .reverse();
  }

  @FieldResolver(() => Boolean, { description: "Whether the term is to have no parent. Only `nest` suggests that." })
  atTop(@Root() { proposal }: Row): boolean {
    return !proposal.parentId && !proposal.above;
  }

  @FieldResolver(() => [Concept], {
    description:
      "The parent's children that belong under the new concept, surest first. Approval moves them if it is asked to.",
  })
  async adopts(@Root() { proposal: { parentId, adoptIds } }: Row, @Ctx() { db, load }: Context): Promise<ConceptRow[]> {
    if (!parentId || !adoptIds) return [];
    const links = adoptIds.map((childId) => ({ parentId, childId }));
    const childIds = await load.batched(["adopts"], links, async (lists) => {
      const present = new Set((await findEdges(db, lists.flat())).map(textOfLink));
      return lists.map((list) => list.filter((link) => present.has(textOfLink(link))).map(({ childId }) => childId));
    });
    return (await Promise.all(childIds.map(load.concept))).filter((concept) => concept !== null);
  }

  @FieldResolver(() => [Concept], { description: "The parent's children that the term most resembles." })
  async similarSiblings(
    @Root() { graphId, proposal }: Row,
    @Arg("limit", () => Int, { defaultValue: 3 }) limit: number,
    @Ctx() context: Context,
  ): Promise<ConceptRow[]> {
    const { db, load } = context;
    const key = ["siblings", graphId, checkedRange(limit, "limit", 1, MAX_SIBLINGS)];
    const parentId = await parentIdOf(context, { graphId, proposal });
    if (!parentId) return [];
    const ids = await load.batched(key, { ...proposal, parentId }, async (proposals) =>
      closestConcepts(context, await db.graph.findUniqueOrThrow({ where: { id: graphId } }), proposals, limit),
    );
    return (await Promise.all(ids.map(load.concept))).filter((concept) => concept !== null);
  }
}
