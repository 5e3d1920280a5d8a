// The source trees in crosswalks/, and the ways in which they and their targets are varied to make examples for the mapper.
// A pair has a `source`, a `target` and a `language`. A source concept has its `relation` and its right `targetIds`, or
// no relation where the answer is not known. One that lists several things has their targets as `narrowerIds`.
import { readdirSync, readFileSync } from "node:fs";
import { chunks, groupBy } from "../dist/common/collections.js";
import { bare, readSubjects } from "./worded-lists.js";

const FOLDER = new URL("crosswalks/", import.meta.url);
const JOINED_SHARE = 0.4;
const RELATIONS = { "=": "EXACT", "~": "CLOSE", "<": "BROAD", ">": "NARROW", "!": "NONE" };

/** Each subject of the worded lists, with the `trees` that were written to be mapped to it. */
export function readCrosswalks() {
  const files = readdirSync(FOLDER).sort();
  return readSubjects().map((subject) => ({
    ...subject,
    trees: files.filter((file) => file.startsWith(`${subject.name}.`)).map((file) => treeIn(file, subject.concepts)),
  }));
}

function treeIn(file, target) {
  const above = [];
  const lines = readFileSync(new URL(file, FOLDER), "utf8").trimEnd().split("\n");
  const source = lines.map((line, id) => {
    const [, indent, label, mark, answers] = line.match(/^( *)(.+?) ([<=~>!])(?: (.+))?$/);
    const depth = indent.length / 2;
    above[depth] = id;
    const targetIds = (answers?.split(" ; ") ?? []).map((answer) => target.find((one) => one.label === answer).id);
    return { id, label, parentIds: depth > 0 ? [above[depth - 1]] : [], relation: RELATIONS[mark], targetIds };
  });
  return { source, target, language: file.split(".")[1] };
}

/** A later edition of a subject, with its list's new terms, and with some of its concepts under their other names. */
export function edition({ concepts, terms }, renamedShare, random) {
  const renamings = terms.filter(({ is }) => is === "same" && random.next() < renamedShare);
  const otherNames = new Map(renamings.map(({ ids, label }) => [ids[0], label]));
  const kept = concepts.map(({ id, label, synonyms, parentIds }) => ({
    id,
    label: otherNames.get(id) ?? (random.next() < renamedShare ? (synonyms[0] ?? label) : label),
    parentIds,
    relation: "EXACT",
    targetIds: [id],
  }));
  const added = terms
    .filter(({ is }) => is === "new")
    .map(({ label, ids }, place) => ({
      id: -1 - place,
      label,
      parentIds: [ids[0]],
      relation: "BROAD",
      targetIds: ids,
    }));
  return { source: [...kept, ...added], target: concepts, language: "en" };
}

export const withBareTarget = (pair) => ({ ...pair, target: bare({ concepts: pair.target, terms: [] }).concepts });

/** What was under a concept that goes moves up to the nearest ancestor that stays. */
function without(concepts, goneIds) {
  const byId = new Map(concepts.map((concept) => [concept.id, concept]));
  const staying = (id) => (goneIds.has(id) ? byId.get(id).parentIds.flatMap(staying) : [id]);
  const left = concepts.filter(({ id }) => !goneIds.has(id));
  return { concepts: left.map((one) => ({ ...one, parentIds: one.parentIds.flatMap(staying) })), staying };
}

/** `leaves` and `inner` are the chances that one such concept goes, and `branches` that all below an inner one do. */
function someOf(concepts, { leaves = 0, inner = 0, branches = 0 }, random) {
  const parentIds = new Set(concepts.flatMap((concept) => concept.parentIds));
  const [goneIds, cutIds] = [new Set(), new Set()];
  for (const { id, parentIds: above } of concepts) {
    const isCut = above.some((parentId) => cutIds.has(parentId));
    if (isCut || (above.length > 0 && random.next() < branches)) cutIds.add(id);
    if (isCut || (above.length > 0 && random.next() < (parentIds.has(id) ? inner : leaves))) goneIds.add(id);
  }
  return goneIds;
}

export function withThinnerSource(pair, chances, random) {
  return { ...pair, source: without(pair.source, someOf(pair.source, chances, random)).concepts };
}

/** A concept whose counterparts have gone has only a broader one. */
export function withThinnerTarget(pair, chances, random) {
  const goneIds = someOf(pair.target, chances, random);
  const { concepts, staying } = without(pair.target, goneIds);
  const source = pair.source.map((concept) => {
    const targetIds = concept.targetIds.filter((id) => !goneIds.has(id));
    if (targetIds.length > 0 || concept.targetIds.length === 0) return { ...concept, targetIds };
    const relation = concept.relation === "NARROW" ? undefined : "BROAD";
    return { ...concept, relation, targetIds: concept.targetIds.flatMap(staying) };
  });
  return { ...pair, source, target: concepts };
}

/**
 * Taxonomies of one field are often arranged on different principles, and some are hardly arranged at all. A moved
 * concept goes to the top, or under a near relative of its parent. What was broader than it still is.
 */
function rearranged(concepts, { loose, moved }, random) {
  const byId = new Map(concepts.map((concept) => [concept.id, concept]));
  const parentIds = new Set(concepts.flatMap((concept) => concept.parentIds));
  const inner = concepts.filter(({ id }) => parentIds.has(id));
  const topOf = (id) => (byId.get(id).parentIds.length > 0 ? topOf(byId.get(id).parentIds[0]) : id);
  return concepts.map((concept) => {
    const chance = random.next();
    // A label of one word may need its path.
    if (chance < loose && (concept.label.includes(" ") || concept.relation !== "BROAD"))
      return { ...concept, parentIds: [] };
    if (chance > loose + moved || parentIds.has(concept.id)) return concept;
    const relatives = inner.filter(({ id }) => topOf(id) === topOf(concept.id));
    return { ...concept, parentIds: random.sample(relatives, 1).map(({ id }) => id) };
  });
}

function withRearrangedSource(pair, random) {
  return { ...pair, source: rearranged(pair.source, { loose: random.next() ** 2, moved: random.next() / 3 }, random) };
}

/** Some twos of sibling leaves, with a name that lists both. */
function couplesIn(concepts, canJoin, random) {
  const parentIds = new Set(concepts.flatMap((concept) => concept.parentIds));
  const leaves = concepts.filter((one) => !parentIds.has(one.id) && !/[&,]| and /.test(one.label) && canJoin(one));
  return [...groupBy(random.shuffled(leaves), (one) => one.parentIds.join()).values()]
    .flatMap((siblings) => [...chunks(siblings, 2)])
    .filter((couple) => couple.length === 2 && random.next() < JOINED_SHARE)
    .map(([a, b]) => ({ a, b, joined: { id: a.id, label: `${a.label} & ${b.label}`, parentIds: a.parentIds } }));
}

function withJoined(concepts, couples) {
  const joinedIds = new Set(couples.flatMap(({ a, b }) => [a.id, b.id]));
  return [...concepts.filter(({ id }) => !joinedIds.has(id)), ...couples.map(({ joined }) => joined)];
}

/** "Mats & Air Beds" is more than "Air Beds", and goes under what holds both. */
function withListsInSource(pair, random) {
  const above = ({ targetIds }) => pair.target.find(({ id }) => id === targetIds[0]).parentIds;
  const couples = couplesIn(pair.source, ({ relation }) => relation === "EXACT", random).flatMap(({ a, b, joined }) => {
    const targetIds = above(a).filter((id) => above(b).includes(id));
    if (targetIds.length === 0 || a.targetIds[0] === b.targetIds[0]) return [];
    return { a, b, joined: { ...joined, relation: "BROAD", targetIds, narrowerIds: [...a.targetIds, ...b.targetIds] } };
  });
  return { ...pair, source: withJoined(pair.source, couples) };
}

/** "Lighting" is less than "Lighting & Power". */
function withListsInTarget(pair, random) {
  const couples = couplesIn(pair.target, () => true, random);
  const listOf = new Map(couples.flatMap(({ a, b }) => [a, b].map(({ id }) => [id, a.id])));
  const source = pair.source.map((concept) => {
    if (!concept.targetIds.some((id) => listOf.has(id))) return concept;
    const relation = concept.relation === "NARROW" ? undefined : "BROAD";
    return { ...concept, relation, targetIds: concept.targetIds.map((id) => listOf.get(id) ?? id) };
  });
  return { ...pair, source, target: withJoined(pair.target, couples) };
}

/** A large target has more that is like any concept. It may also have what the subject alone lacks, so that is not known. */
export function amongOthers(pair, subjects) {
  const source = pair.source.map((one) => (one.relation === "NONE" ? { ...one, relation: undefined } : one));
  const labels = new Set(pair.target.map(({ label }) => label));
  const others = subjects.flatMap(({ concepts }) => concepts);
  const namesakes = new Set(others.filter(({ label }) => labels.has(label)).map(({ id }) => id));
  return { ...pair, source, target: [...pair.target, ...without(others, namesakes).concepts] };
}

/** The "Nozzles" of 3D printers are not the "Nozzles" among the plumbing. Each namesake goes into another subject. */
function withNamesakes(pair, others, random) {
  const otherIds = new Set(others.flatMap(({ concepts }) => concepts.map(({ id }) => id)));
  const places = pair.target.filter(({ id }) => otherIds.has(id));
  const chanceOf = ({ label }) => (label.includes(" ") ? 0.05 : 0.25);
  const copied = pair.source.filter((one) => one.relation && one.parentIds.length > 0 && random.next() < chanceOf(one));
  const namesakes = copied.map(({ label }, place) => ({
    id: -1 - place,
    label,
    synonyms: [],
    parentIds: random.sample(places, 1).map(({ id }) => id),
  }));
  return { ...pair, target: [...pair.target, ...namesakes] };
}

/** A subject's pairs in English, or those across languages. `others` are subjects that a large target may hold too. */
export function pairsOf(subject, others, isEnglish, random) {
  const thinner = (pair, chances) => withThinnerTarget(pair, chances, random);
  const large = (pair) => withBareTarget(amongOthers(pair, random.sample(others, 8)));
  const written = subject.trees.filter(({ language }) => (language === "en") === isEnglish);
  const varied = written.flatMap((pair) => [
    random.next() < 0.5 ? pair : withBareTarget(pair),
    withBareTarget(
      random.next() < 0.6 ? thinner(withListsInSource(pair, random), { leaves: 0.3 }) : withListsInTarget(pair, random),
    ),
    withRearrangedSource(random.next() < 0.5 ? pair : large(pair), random),
    large(thinner(pair, { leaves: 0.1, branches: 0.2 })),
    // A small tree says little about each parent, and a general taxonomy has most of what it names.
    ...(isEnglish ? [large(withThinnerSource(pair, { leaves: 0.6, inner: 0.1 }, random))] : []),
    large(thinner(pair, { leaves: 0.3, branches: 0.5 })),
    withBareTarget(thinner(withThinnerSource(pair, { leaves: 0.3, inner: 0.2 }, random), { leaves: 0.3, inner: 0.2 })),
  ]);
  const later = thinner(edition(subject, random.next() ** 3, random), { leaves: 0.15, branches: random.next() });
  const deeper = withNamesakes(large(later), others, random);
  // A peer shares only some of the concepts, under other names, and arranges them otherwise.
  const sparse = { leaves: 0.3, inner: 0.3 };
  const peer = withRearrangedSource(
    thinner(withThinnerSource(edition(subject, 1, random), sparse, random), sparse),
    random,
  );
  // One may be arranged by kinds and the other by parts, so that few of their edges agree.
  const stranger = large(thinner(edition(subject, random.next(), random), { leaves: 0.3 }));
  stranger.source = rearranged(stranger.source, { loose: 0.1, moved: 0.4 + random.next() / 2 }, random);
  // The multilingual encoders also map within one language.
  if (!isEnglish) return [...varied, ...(random.next() < 0.2 ? [random.next() < 0.5 ? deeper : peer] : [])];
  return [...varied, deeper, random.next() < 0.5 ? peer : withBareTarget(peer), stranger];
}
