import { unique } from "../common/collections.js";
import { foldName } from "../common/names.js";
import { quoted, Refusal } from "../common/refusal.js";
import { checkedRange, cleanLabel } from "../common/text.js";
import type { Graph, Queryable } from "../db/database.js";
import { type Concept, requireConcept } from "../graph/concepts.js";
import { requireGraph } from "../graph/graphs.js";
import { documentsNaming } from "../graph/entities/mentions.js";
import { formsOfPhrase } from "../graph/phrases.js";
import { DEFAULT_EXPANSION, type ExpansionSettings, MAX_MEMBERS, MAX_SEEDS } from "../ml/sets/settings.js";
import { expanderModels, supportedLanguage } from "../models/pretrained.js";
import { candidateEntities } from "../models/set-expander.js";
import { loadModel, type Model, servingModel } from "../models/store.js";
import { digest, type MemberProposal, type Suggestion } from "./proposal.js";
import type { Caller } from "./services.js";

export { MAX_SEEDS };

const MAX_CLASS_NAME = 100;

export interface ExpansionQuery {
  graph: string;
  seeds?: string[] | null;
  conceptId?: number;
  exclude?: string[] | null;
  className?: string | null;
  limit: number;
  options?: Partial<ExpansionSettings>;
}

export interface SetExpansion {
  model: Model | null;
  className?: string;
  negativeClassNames: string[];
  warnings: string[];
  suggestions: Suggestion<MemberProposal>[];
  seeds: Suggestion<MemberProposal>[];
}

export async function expandSet(caller: Caller, query: ExpansionQuery): Promise<SetExpansion> {
  const { db, models, signal } = caller;
  const limit = checkedRange(query.limit, "limit", 1, MAX_MEMBERS);
  const exclude = cleanNames(query.exclude ?? [], "exclude");
  const givenName = query.className?.trim() ? cleanLabel(query.className, "className", MAX_CLASS_NAME) : undefined;
  const graph = await requireGraph(db, query.graph);
  const language = supportedLanguage(graph.language, "expansion");
  const { concept, members } = await startOf(db, graph, query);
  // A set is known by its concept, or else by its seeds in any order.
  const setIdentity = concept ? { conceptId: concept.id } : { seedsHash: digest(unique(members.map(foldName)).sort()) };

  const model = await servingModel({ db, models }, graph.id, "SET_EXPANDER");
  const found = await models.serving("SET_EXPANDER", graph.id).run(
    "expandSet",
    {
      cacheKey: models.keyOf(model, graph),
      revision: graph.revision,
      ...expanderModels(language, models.pretrained),
      seeds: members.slice(0, MAX_SEEDS),
      otherMembers: members.slice(MAX_SEEDS),
      exclude,
      rejected: await rejectedMembers(db, graph, concept, setIdentity.seedsHash),
      className: givenName,
      limit,
      settings: { ...DEFAULT_EXPANSION, ...query.options },
    },
    {
      loadModel: () => loadModel(db, model),
      loadEntities: () => candidateEntities(db, graph.id),
      documentsNaming: (name) => documentsNaming(db, graph.id, name),
    },
    signal,
  );
  const { className, negativeClassNames, warnings, calibrated } = found;
  const suggest = ({ confidence, ...member }: (typeof found.members)[number]): Suggestion<MemberProposal> => ({
    graphId: graph.id,
    modelId: model?.id ?? null,
    proposal: { kind: "MEMBER", ...member, ...setIdentity, className },
    confidence,
    calibrated,
  });
  const seeds = concept ? [] : found.seeds.map(suggest);
  return { model, className, negativeClassNames, warnings, suggestions: found.members.map(suggest), seeds };
}

function cleanNames(names: readonly string[], field: string): string[] {
  return names.map((name) => cleanLabel(name, `name in ${field}`));
}

async function startOf(
  db: Queryable,
  graph: Graph,
  { seeds, conceptId }: ExpansionQuery,
): Promise<{ concept?: Concept; members: string[] }> {
  if (Boolean(seeds?.length) === (conceptId !== undefined)) {
    throw new Refusal("INVALID", "Give either some seeds, or the conceptId of a concept with entities.", ["seeds"]);
  }
  if (conceptId === undefined) return { members: cleanNames(seeds ?? [], "seeds") };
  const concept = await requireConcept(db, conceptId, ["conceptId"], graph.id);
  const members = await db.$queryRaw<{ name: string }[]>`
    SELECT name FROM memberships JOIN entities ON entities.id = entity_id WHERE concept_id = ${conceptId} ORDER BY memberships.id`;
  if (members.length === 0) {
    throw new Refusal("INVALID", `${quoted(concept.label)} has no entities to start from.`, ["conceptId"]);
  }
  return { concept, members: members.map(({ name }) => name) };
}

/** For a concept, that includes the rejections from before it existed: those from the seeds that it grew out of. */
async function rejectedMembers(
  db: Queryable,
  { id: graphId, language }: Graph,
  concept?: Concept,
  seedsHash?: string,
): Promise<string[]> {
  const classNames = concept ? [concept.label.toLowerCase(), ...formsOfPhrase(concept.label, language)] : [];
  const rows = await db.$queryRaw<{ name: string }[]>`
    WITH decided AS (SELECT * FROM suggestions WHERE graph_id = ${graphId} AND kind = 'MEMBER' AND status IN ('APPROVED', 'REJECTED'))
    SELECT proposal ->> 'name' AS name FROM decided
    WHERE status = 'REJECTED' AND (
      proposal ->> 'seedsHash' = ${seedsHash ?? null}
      OR (proposal ->> 'conceptId')::int = ${concept?.id ?? null}
      OR proposal ? 'seedsHash' AND (
        lower(proposal ->> 'className') = ANY(${classNames}::text[])
        OR subject IN (SELECT subject FROM decided WHERE (outcome ->> 'conceptId')::int = ${concept?.id ?? null})
      )
    )
    ORDER BY id`;
  return rows.map(({ name }) => name);
}
