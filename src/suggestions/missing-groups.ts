// The job that proposes a concept between a parent with many children and each clear group of them.
import { isSameName } from "../common/same-name.js";
import { type Graph, queryRows, sql } from "../db/database.js";
import { idsBelow } from "../graph/edges.js";
import { groupingModelsFor } from "../models/pretrained.js";
import type { BulkPlan } from "./bulk-plan.js";
import { groupNames } from "./drafting/group-names.js";
import type { Suggestion } from "./proposal.js";
import type { Caller } from "./services.js";

const LEAST_CHILDREN = 8;
/** Grouping compares every two children. The rest have their turn in a later job, once these are grouped. */
const MAX_CHILDREN = 300;
/** Naming a group takes about a second, so one job takes only the widest parents. */
const MAX_PARENTS = 100;

interface Family {
  id: number;
  label: string;
  children: { id: number; label: string }[];
}

export async function groupingPlan(caller: Caller, graph: Graph, subtreeId?: number): Promise<BulkPlan<Suggestion>> {
  const isInScope = subtreeId ? sql`parent.id IN (${idsBelow(sql`${subtreeId}::int`)})` : sql`true`;
  const families = await queryRows<Family>(
    caller.db,
    sql`
      SELECT parent.id, parent.label, jsonb_agg(jsonb_build_object('id', child.id, 'label', child.label) ORDER BY child.id) AS children
      FROM edges JOIN concepts AS parent ON parent.id = parent_id JOIN concepts AS child ON child.id = child_id
      WHERE edges.graph_id = ${graph.id} AND NOT parent.deprecated AND NOT child.deprecated AND ${isInScope}
      GROUP BY parent.id HAVING count(*) >= ${LEAST_CHILDREN} ORDER BY count(*) DESC, parent.id LIMIT ${MAX_PARENTS}`,
  );
  const models = groupingModelsFor(graph.language, caller.models.pretrained);
  const steps = families.map(({ id, label: parentLabel, children }) => async () => {
    const family = { parentLabel, children: children.slice(0, MAX_CHILDREN), ...models };
    const groups = await caller.models.serving("SET_EXPANDER", graph.id).run("findGroups", family, {}, caller.signal);
    const labelsOf = (ids: number[]): string[] =>
      children.flatMap((child) => (ids.includes(child.id) ? child.label : []));
    const toName = groups.map(({ childIds }) => ({ parent: parentLabel, members: labelsOf(childIds) }));
    const written = await groupNames(caller, graph, toName);
    // Two groups with one name, or a group and a child, would be one concept.
    const taken = [...children, ...groups].map(({ label }) => label);
    const names = written.map((name, index) => {
      if (!name) return undefined;
      const isTaken = taken.some((label) => isSameName(label, name.label));
      if (isTaken && !isSameName(name.label, groups[index].label)) return undefined;
      taken.push(name.label);
      return name;
    });
    return groups.map(({ label, childIds, cohesion }, index): Suggestion => ({
      graphId: graph.id,
      modelId: null,
      proposal: {
        kind: "PARENT",
        label: names[index]?.label ?? label,
        parentId: id,
        adoptIds: childIds,
        isGroup: true,
      },
      confidence: Math.min(1, cohesion),
      opinion: names[index]?.opinion,
    }));
  });
  return { steps, conclude: (suggestions) => suggestions };
}
