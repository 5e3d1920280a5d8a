// Lists of terms that are cut from a taxonomy, as users would bring them. Each term has `isParent`, which takes another
// entry of its list, or null for the top.
import { groupBy, reachable, unique } from "../dist/common/collections.js";
import { ParentRanker } from "../dist/ml/parents/serving/parent-ranker.js";

const BRANCH_SIZE = { least: 8, most: 700 };
/** So that a large taxonomy does not outweigh the others. */
const TERMS_OF_EACH = 2500;
const BATCHES = 2;
const BATCH_SIZE = 120;
const LARGEST_BRANCH_IN_BATCH = 12;
const RANKED_PARENTS = 3;

function branchFinder(concepts) {
  const links = groupBy(
    concepts.flatMap((child) => child.parentIds.map((parentId) => ({ parentId, child }))),
    ({ parentId }) => parentId,
  );
  return (top) => [...reachable([top], ({ id }) => (links.get(id) ?? []).map(({ child }) => child))];
}

/** For a graph that is empty, or has only a root or a few concepts at the top. Most lists come without definitions. */
export function branchesOf(concepts, random) {
  const branchOf = branchFinder(concepts);
  const fits = ({ length }) => length >= BRANCH_SIZE.least && length <= BRANCH_SIZE.most;
  const branches = random.shuffled(concepts.map(branchOf).filter(fits));
  let terms = 0;
  const chosen = branches.filter(({ length }) => terms < TERMS_OF_EACH && (terms += length));
  const forests = chosen.map((branch) =>
    random.next() < 0.6 ? { root: branch[0], members: branch } : { members: branch.slice(1) },
  );
  if (fits(concepts)) forests.push({ members: concepts });

  return forests.map(({ root, members }) => {
    const ids = new Set(members.map(({ id }) => id));
    const isDefined = random.next() < 0.3;
    const givenShare = random.next() < 0.25 ? 0.5 : 0;
    const listed = members.map(({ id, label, definition, parentIds }) => {
      const isTop = !parentIds.some((parentId) => ids.has(parentId));
      const isGiven = root ? id === root.id : isTop && random.next() < givenShare;
      const isParent = (other) => (other ? parentIds.includes(other.id) : isTop);
      return { id, label, definition: isDefined ? definition : undefined, role: isGiven ? "root" : "term", isParent };
    });
    return { listed, allowsTop: !root };
  });
}

/** For a graph that is established: leaves and small branches are taken out, and the rest ranks parents for them. */
export async function batchesOf(concepts, encoder, source, random) {
  const branchOf = branchFinder(concepts);
  const small = concepts
    .filter(({ parentIds }) => parentIds.length > 0)
    .map(branchOf)
    .filter(({ length }) => length <= LARGEST_BRANCH_IN_BATCH);
  const bare = concepts.map((concept) => ({ ...concept, definition: undefined }));
  const batches = [];
  while (batches.length < BATCHES) {
    const ids = new Set();
    for (const branch of random.shuffled(small))
      if (ids.size < Math.min(BATCH_SIZE, concepts.length / 5)) for (const { id } of branch) ids.add(id);
    const terms = [...ids].map((id) => bare[id]);
    const ranker = await ParentRanker.load(null, { encoder, lexicon: true }, source);
    await ranker.follow({ revision: 0, concepts: bare.filter(({ id }) => !ids.has(id)), removedIds: [] });
    const rankings = (await ranker.rank(await ranker.terms.queries(terms.map(({ label }) => ({ label }))))).map(
      (ranking) => ranking.slice(0, RANKED_PARENTS),
    );
    ranker.dispose();

    const anchors = unique(rankings.flat().map(({ anchor }) => anchor));
    const listed = terms.map(({ id, label, parentIds }, index) => ({
      id,
      label,
      role: "term",
      ranked: rankings[index].map(({ anchor, confidence }) => ({
        place: terms.length + anchors.indexOf(anchor),
        confidence,
      })),
      // The nester only says whether the parent is a concept. Which one is for the ranker to say.
      isParent: (other) =>
        other?.role === "term" ? parentIds.includes(other.id) : parentIds.some((parentId) => !ids.has(parentId)),
    }));
    const given = anchors.map(({ id, label }) => ({ id, label, role: "concept" }));
    batches.push({ listed: [...listed, ...given], allowsTop: false });
  }
  return batches;
}
