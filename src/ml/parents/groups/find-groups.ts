// Proposes concepts between a parent and the clear groups of its children, and names them.
import { mean } from "../../../common/collections.js";
import { openEncoder } from "../../encoder/encoder.js";
import type { EncoderContext } from "../../encoder/vector-store.js";
import { Random } from "../../random.js";
import { ClassNamer } from "../../sets/class-names.js";
import { Encoders, type ExpanderModels } from "../../sets/encoders.js";
import { dot, topIndices } from "../../vectors.js";
import { wordingOf } from "../taxonomy/wording.js";
import { type Child, type Cluster, clustersAmong } from "./clusters.js";

/** How much closer a generated name must be to the group than to the other children, as a cosine. */
const LEAST_CONTRAST = 0.1;
const MEMBERS_PROBED = 6;

export interface FamilyToGroup {
  parentLabel: string;
  children: { id: number; label: string }[];
  encoder: string;
  /** Absent in a language that has no probes. Groups are then named by their labels, or not proposed. */
  probing?: ExpanderModels;
}

export interface FoundGroup {
  label: string;
  childIds: number[];
  /** How alike the children are, from 0 to about 1. It is no probability. */
  cohesion: number;
}

export async function findGroups(family: FamilyToGroup, context: EncoderContext): Promise<FoundGroup[]> {
  const { parentLabel, probing } = family;
  const encoder = await openEncoder(family.encoder, context);
  const labels = family.children.map(({ label }) => label);
  const vectors = await encoder.encode(labels);
  const children = family.children.map((child, place) => ({ ...child, vector: vectors[place] }));
  const stemmed = (label: string): string => wordingOf({ label }).spaced;
  const taken = new Set([parentLabel, ...labels].map(stemmed));
  const isFree = (name: string): boolean => !taken.has(stemmed(name)) && !stemmed(parentLabel).endsWith(stemmed(name));

  /** Of the names that the probes give, the one that best sets the group apart from the other children. */
  async function probedName({ members }: Cluster<Child>): Promise<string | undefined> {
    if (!probing) return undefined;
    const namer = new ClassNamer(await Encoders.load(probing, context));
    const typical = members.slice(0, MEMBERS_PROBED).map(({ label }) => label);
    const names = (await namer.generate(typical, new Random(1))).filter(isFree);
    const others = children.filter((child) => !members.includes(child));
    const contrasts = (await encoder.encode(names)).map((name) => {
      const likenessTo = (some: Child[]): number => mean(some.map(({ vector }) => dot(name, vector)));
      return likenessTo(members) - likenessTo(others);
    });
    const best = topIndices(contrasts, 1).find((place) => contrasts[place] >= LEAST_CONTRAST);
    return best === undefined ? undefined : names[best];
  }

  const groups: FoundGroup[] = [];
  for (const cluster of clustersAmong(children, parentLabel)) {
    const { members, cohesion, ending } = cluster;
    const name = ending ?? (await probedName(cluster));
    if (!name || !isFree(name)) continue;
    taken.add(stemmed(name));
    groups.push({ label: capitalisedLike(members[0].label, name), childIds: members.map(({ id }) => id), cohesion });
  }
  return groups;
}

function capitalisedLike(example: string, name: string): string {
  if (!/^\p{Lu}/u.test(example)) return name;
  const isTitleCase = /\s\p{Lu}/u.test(example);
  return name.replace(isTitleCase ? /(?<=^|\s)\p{Ll}/gu : /^\p{Ll}/u, (letter) => letter.toUpperCase());
}
