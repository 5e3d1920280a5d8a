// One query, from its seeds to a list of members.
import type { CandidatePool } from "./candidates.js";
import { type Growth, type RankedNames, SetGrower } from "./cgexpan.js";
import type { ClassNamer } from "./class-names.js";
import {
  CORE_SIZE,
  evidenceOf,
  type MembershipWeights,
  probabilityOf,
  type Standing,
  standingsOf,
} from "./membership.js";
import minedWeights from "./mined-weights.json" with { type: "json" };
import { singularOf } from "./name-lookup.js";
import { type KnownMembers, likenessIn, Shortlist } from "./shortlist.js";
import usualWeights from "./usual-weights.json" with { type: "json" };

export interface MemberQuery extends KnownMembers, Omit<Growth, "size"> {
  limit: number;
}

export interface FoundMember {
  place: number;
  confidence: number;
}

export async function findMembers(
  pool: CandidatePool,
  namer: ClassNamer,
  query: MemberQuery,
  weights: MembershipWeights = usualWeights,
): Promise<{ names?: RankedNames; members: FoundMember[] }> {
  const { limit, settings } = query;
  // The probabilities rest on all of the evidence.
  const isByProbability = settings.ranking === "PROBABILITY" && settings.evidence === "ALL";
  const shortlist = await Shortlist.draw(pool, query, likenessIn(pool, settings.evidence, weights.likeness));
  const size = isByProbability ? CORE_SIZE : limit;
  const grown = await new SetGrower(shortlist, namer, { ...query, size }).grow();
  const evidence = await evidenceOf(shortlist, grown, weights.likeness);
  const standings = standingsOf(shortlist, evidence, weights.ranking);
  const bestFirst = isByProbability ? standings.map(({ place }) => place) : grown.added;
  const order = withoutPlurals(bestFirst, pool, query).slice(0, limit);
  const ifEntity = confidencesOf(order, standings, weights.confidence);
  // People chose the entities. Among mined phrases, general words and near misses come close to the top of a list.
  const ifMined = confidencesOf(order, standings, minedWeights);
  const members = order.map((place, rank) => ({
    place,
    confidence: pool.candidates[place].entityId ? ifEntity[rank] : Math.min(ifEntity[rank], ifMined[rank]),
  }));
  return { names: grown.names, members };
}

/** None is above the one before, so that any threshold cuts the list in one place. */
function confidencesOf(order: readonly number[], standings: readonly Standing[], weights: readonly number[]): number[] {
  const probabilities = new Map(standings.map((standing) => [standing.place, probabilityOf(standing, weights)]));
  let confidence = 1;
  return order.map((place) => (confidence = Math.min(confidence, probabilities.get(place) ?? 0)));
}

/** "Chickens" adds nothing to "chicken". Only mined names are dropped: the graph's entities are told apart by people. */
function withoutPlurals(places: readonly number[], { candidates }: CandidatePool, known: KnownMembers): number[] {
  const seen = new Set(
    [...known.seeds, ...known.otherMembers, ...known.excluded].map((place) => singularOf(candidates[place].name)),
  );
  return places.filter((place) => {
    const singular = singularOf(candidates[place].name);
    const isRepeat = seen.has(singular) && !candidates[place].entityId;
    seen.add(singular);
    return !isRepeat;
  });
}
