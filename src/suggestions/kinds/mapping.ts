import { groupBy } from "../../common/collections.js";
import type { MappingRelation } from "../../common/concept-mappings.js";
import { foldName } from "../../common/names.js";
import { quoted, Refusal } from "../../common/refusal.js";
import { type Queryable, queryRows, ROW_BY_ROW, type Sql, sql } from "../../db/database.js";
import { fatesOf } from "../../graph/concepts.js";
import {
  crosswalkOf,
  deletedGraph,
  type ResolvedMapping,
  resolverOf,
  textsUnder,
} from "../../graph/mappings/crosswalk.js";
import { addMappings } from "../../graph/mappings/save-mappings.js";
import type { Writer } from "../../graph/write.js";
import type { Approved, Item } from "../decisions.js";
import { digest } from "../identity.js";
import { findTarget } from "../mapping/targets.js";
import { CORRECTED_SUGGESTIONS } from "../measuring/confidences.js";
import type { Amendments, KindHandler } from "./handler.js";
import { conceptInUse, proposedId } from "./references.js";

/** Which concept is to be mapped, and to which graph. */
export type MappingQuestion = {
  kind: "MAPPING";
  conceptId: number;
  label: string;
  targetGraph: string;
  /** Absent for the target's draft. */
  release?: string;
  /** The targets of the mappings that the concept had when it was asked about, as `keyOf` gives them. */
  knownKeys?: string[];
  /** Those of them that were gone. */
  brokenKeys?: string[];
  /** The concept or its target has changed, so the answer is to replace the mappings that still stand. */
  replaces?: boolean;
};

/** Map a concept to one of another graph, or say that there is none. The target goes by key, so archives need not hold it. */
export type MappingProposal = MappingQuestion & {
  relation: MappingRelation;
  targetKey?: string;
  targetLabel?: string;
  chosenByReviewer?: boolean;
};

type Mapping = Item<MappingProposal>;

const MODEL_NAME = "mapper";

export const keyOf = ({ key = "" }: ResolvedMapping): string => key;

function targetInUse(condition: Sql): Sql {
  return sql`EXISTS (SELECT FROM concepts WHERE graph_id = target.id AND ${condition} AND NOT deprecated ${ROW_BY_ROW})`;
}

/** A release never changes. In a draft, the target may go, and one that was gone may come back. */
const FITS_TARGET = sql`(item.proposal ? 'release' OR (
  (NOT item.proposal ? 'targetKey' OR ${targetInUse(sql`key = item.proposal ->> 'targetKey'`)})
  AND NOT (item.proposal ? 'brokenKeys' AND ${targetInUse(sql`key = ANY(ARRAY(SELECT jsonb_array_elements_text(item.proposal -> 'brokenKeys')))`)})
))`;

const IS_MAPPED_SINCE = sql`EXISTS (
  SELECT FROM concepts WHERE id = ${proposedId("conceptId")} AND (
    EXISTS (
      SELECT FROM jsonb_array_elements(mappings) AS own
      WHERE own ->> 'graph' = target.key AND NOT coalesce(item.proposal -> 'knownKeys', '[]') ? coalesce(own ->> 'key', '')
    )
    OR (target.base_iri IS NOT NULL AND NOT item.proposal ? 'knownKeys' AND ${textsUnder(sql`target.base_iri`)} <> '[]')
  ) ${ROW_BY_ROW}
)`;

export const mappingHandler: KindHandler<MappingProposal> = {
  identity({ conceptId, label, targetGraph, relation, targetKey }) {
    const subject = digest("MAPPING", conceptId, targetGraph);
    return { subject, fingerprint: digest(subject, relation, targetKey), folded: foldName(label) };
  },
  rivalry: { allowsSeveral: false, settles: () => true, settling: stillMapped, approvedAs: "mapped" },
  idFields: { conceptId: "concepts" },
  otherGraph: ({ targetGraph }) => targetGraph,
  concernedConcept: sql`item.proposal ->> 'conceptId'`,
  stillApplies: sql`${conceptInUse("conceptId")} AND EXISTS (
    SELECT FROM graphs AS target
    WHERE target.key = item.proposal ->> 'targetGraph' AND ${FITS_TARGET} AND NOT ${IS_MAPPED_SINCE} ${ROW_BY_ROW}
  )`,
  words: (proposal, conceptLabel) => ({ subject: conceptLabel ?? proposal.label, suggestion: answerText(proposal) }),
  amended,
  takes: ({ relation }) => (relation === "NONE" ? ["relation"] : ["relation", "targetKey"]),
  commit: approveMappings,
  standing: stillAsApproved,
};

function answerText({ relation, targetGraph, targetKey, targetLabel }: MappingProposal): string {
  if (targetKey === undefined) return `no match in ${targetGraph}`;
  const name = targetLabel === undefined || targetLabel === targetKey ? targetKey : `${targetLabel} (${targetKey})`;
  return `${relation.toLowerCase()} match in ${targetGraph}: ${name}`;
}

function amended(proposal: MappingProposal, amendments: Amendments): MappingProposal | undefined {
  const relation = amendments.relation ?? proposal.relation;
  const targetKey = relation === "NONE" ? undefined : (amendments.targetKey ?? proposal.targetKey);
  if (relation === proposal.relation && targetKey === proposal.targetKey) return undefined;
  return { ...proposal, relation, targetKey, targetLabel: undefined, chosenByReviewer: true };
}

interface Situation<Given> {
  item: Given;
  /** The concept's mappings to the target. */
  present: ResolvedMapping[];
  /** The proposed mapping. */
  proposed: ResolvedMapping;
}

/** The items must be of one graph. */
async function situationsOf<Given extends Mapping>(
  db: Queryable,
  items: readonly Given[],
): Promise<Situation<Given>[]> {
  const situations: Situation<Given>[][] = [];
  for (const alike of groupBy(items, ({ proposal }) => digest(proposal.targetGraph, proposal.release)).values()) {
    const { targetGraph: graph, release } = alike[0].proposal;
    const source = await db.graph.findUniqueOrThrow({ where: { id: alike[0].graphId } });
    const target = (await findTarget(db, graph, release)) ?? deletedGraph(graph);
    const conceptIds = alike.map(({ proposal }) => proposal.conceptId);
    const crosswalk = await crosswalkOf(db, source, target, { conceptIds });
    const mappings = alike.map(({ proposal: { relation, targetKey: key } }) => ({ relation, graph, key }));
    const resolve = await resolverOf(db, target, mappings);
    situations.push(
      alike.map((item, place) => ({
        item,
        present: crosswalk.get(conceptIds[place]) ?? [],
        proposed: resolve(mappings[place]) as ResolvedMapping,
      })),
    );
  }
  return situations.flat();
}

/** A concept stays settled however its mappings are edited, until it has none or one breaks. */
async function stillMapped(
  db: Queryable,
  approvals: readonly Approved<MappingProposal>[],
): Promise<Approved<MappingProposal>[]> {
  return (await situationsOf(db, approvals)).flatMap(({ item, present }) =>
    present.length > 0 && !present.some(({ isBroken }) => isBroken) ? item : [],
  );
}

async function stillAsApproved(
  db: Queryable,
  approvals: readonly Approved<MappingProposal>[],
): Promise<Approved<MappingProposal>[]> {
  const isSame = (own: ResolvedMapping, { relation, target }: ResolvedMapping): boolean =>
    !own.isBroken && own.relation === relation && own.target?.id === target?.id;
  return (await situationsOf(db, approvals)).flatMap(({ item, present, proposed }) =>
    present.some((own) => isSame(own, proposed)) ? item : [],
  );
}

function obstacle({ item, present, proposed }: Situation<Mapping>, fate: string | undefined): Refusal | undefined {
  const { label, relation, targetGraph, targetKey, knownKeys = [], brokenKeys = [], chosenByReviewer } = item.proposal;
  const stale = (cause: string): Refusal => new Refusal("STALE", `${cause}.`, item.field);
  if (fate) return stale(`The concept to be mapped ${fate}`);
  if (relation !== "NONE" && targetKey === undefined)
    return new Refusal("INVALID", `Give the key of a concept in ${quoted(targetGraph)}.`, ["targetKey"]);
  if (proposed.isBroken) {
    if (targetKey === undefined) return stale(`The graph ${quoted(targetGraph)} has been deleted`);
    const cause = `The graph ${quoted(targetGraph)} has no concept in use with the key ${quoted(targetKey)}`;
    return chosenByReviewer ? new Refusal("NOT_FOUND", `${cause}.`, ["targetKey"]) : stale(cause);
  }
  const isUnseen = (own: ResolvedMapping): boolean =>
    !own.isBroken && (!knownKeys.includes(keyOf(own)) || brokenKeys.includes(keyOf(own)));
  return present.some(isUnseen) ? stale(`${quoted(label)} has been mapped to ${quoted(targetGraph)} since`) : undefined;
}

/** By fingerprint: what suggested it, and how surely. A reviewer's own answer has neither. */
async function provenances({ tx, graph }: Writer, items: readonly Mapping[]): Promise<Map<string, object>> {
  const fingerprints = items.flatMap(({ proposal, fingerprint }) => (proposal.chosenByReviewer ? [] : fingerprint));
  const rows = await queryRows<{ fingerprint: string; model: string; confidence: number }>(
    tx,
    sql`
      SELECT fingerprint, concat_ws(' and ', ${MODEL_NAME}::text, opinion ->> 'model') AS model, present_confidence AS confidence
      FROM ${CORRECTED_SUGGESTIONS} AS item WHERE graph_id = ${graph.id} AND fingerprint = ANY(${fingerprints}::text[])`,
  );
  return new Map(rows.map(({ fingerprint, ...provenance }) => [fingerprint, provenance]));
}

async function approveMappings(
  writer: Writer,
  items: readonly Mapping[],
): Promise<(Approved<MappingProposal> | Refusal)[]> {
  const { tx } = writer;
  const provenanceOf = await provenances(writer, items);
  const fateOf = await fatesOf(
    tx,
    items.map(({ proposal }) => proposal.conceptId),
  );
  const checked = (await situationsOf(tx, items)).map(
    (situation) => obstacle(situation, fateOf(situation.item.proposal.conceptId)) ?? situation,
  );
  const accepted = checked.flatMap((result) => (result instanceof Refusal ? [] : result));
  for (const [replace, alike] of groupBy(accepted, ({ item }) => item.proposal.replaces)) {
    const additions = alike.map(({ item: { proposal, fingerprint }, proposed: { relation, graph, target } }) => {
      const provenance = provenanceOf.get(fingerprint);
      const mapping = { relation, graph, key: target?.key, release: proposal.release, ...provenance };
      return { conceptId: proposal.conceptId, mapping };
    });
    await addMappings(writer, additions, { replace });
  }
  const approved = accepted.map(({ item, proposed }) => ({
    ...item,
    proposal: { ...item.proposal, targetLabel: proposed.target?.label },
    outcome: { conceptId: item.proposal.conceptId },
  }));
  return [...approved, ...checked.filter((result) => result instanceof Refusal)];
}
