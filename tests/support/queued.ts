import { globalId, parseGlobalId } from "../../src/common/global-id.js";
import { writeGraph } from "../../src/graph/write.js";
import { NO_JOB } from "../../src/suggestions/measuring/confidences.js";
import { queueSuggestions } from "../../src/suggestions/queue.js";
import { GROCERIES } from "./groceries.js";

/** A graph of groceries whose queue a test fills itself, so that it does not depend on what a model thinks. */
export async function groceryQueue(api, taxonomy = GROCERIES) {
  const graph = await api.createGraph(taxonomy);
  const { id, concepts } = await api.graph(graph, "id concepts(first: 100) { nodes { id key } }");
  const graphId = parseGlobalId(id).id;
  const rowIds = Object.fromEntries(concepts.nodes.map(({ id, key }) => [key, parseGlobalId(id).id]));
  const suggestion = (proposal, confidence) => ({ graphId, modelId: null, proposal, confidence, calibrated: true });
  const write = (work) => writeGraph({ ...api.services, actor: null, apiKey: null }, graphId, "SUGGEST", work);

  return {
    graph,
    rowIds,
    write,
    parent: (label, key, confidence = 0.5, more = {}) =>
      suggestion({ kind: "PARENT", label, parentId: rowIds[key], ...more }, confidence),
    synonym: (label, key, confidence = 0.5, more = {}) =>
      suggestion({ kind: "SYNONYM", label, conceptId: rowIds[key], ...more }, confidence),
    dismissal: (label, confidence = 0.5, more = {}) => suggestion({ kind: "DISMISSAL", label, ...more }, confidence),
    move: (key, from, to, confidence = 0.5) =>
      suggestion(
        { kind: "PARENT", label: key, conceptId: rowIds[key], parentId: rowIds[to], replacesParentId: rowIds[from] },
        confidence,
      ),
    /** Returns how many were queued. */
    queue: async (...suggestions) =>
      (await write(async (writer) => ({ count: await queueSuggestions(writer, NO_JOB, suggestions) }))).count,
    /** Queues them as a job of their own, and returns its id. */
    queueJob: async (suggestions) => {
      const job = await api.services.db.job.create({
        data: { graphId, kind: "SUGGESTION", input: { method: "PLACE" }, status: "SUCCEEDED" },
      });
      await write(async (writer) => ({ count: await queueSuggestions(writer, job.id, suggestions) }));
      return globalId("Job", job.id);
    },
    ids: (...suggestions) => suggestions.map((one) => api.services.suggestionIds.idOf(one)),
  };
}

/** The queue, with each suggestion in a few words: "aubergine = leek PENDING". */
export async function listQueue(api, graph, filter = { status: null }) {
  const query = `query ($graph: String!, $filter: QueueFilter) { graph(key: $graph) { reviewQueue(filter: $filter) { nodes {
    review { status }
    ... on ParentSuggestion { label parent { key } }
    ... on SynonymSuggestion { label named: concept { key } }
    ... on DismissalSuggestion { label } } } } }`;
  const { nodes } = (await api.query(query, { graph, filter })).reviewQueue;
  return nodes.map(({ label, parent, named, review }) => {
    const answer =
      parent !== undefined ? `under ${parent?.key}` : named !== undefined ? `= ${named?.key}` : "dismissed";
    return `${label} ${answer} ${review.status}`;
  });
}

/** "Tatties", with four answers in the queue. */
export async function tatties(api) {
  const shop = await groceryQueue(api);
  const spelt = { spellings: ["tatties", "Taties"] };
  const answers = [
    shop.parent("Tatties", "vegetable", 0.2, spelt),
    shop.synonym("Tatties", "potato", 0.6, spelt),
    shop.synonym("Tatties", "onion", 0.1, spelt),
    shop.dismissal("Tatties", 0.05, spelt),
  ];
  await shop.queue(...answers);
  const [parent, synonym, otherSynonym, dismissal] = shop.ids(...answers);
  return { shop, graph: shop.graph, answers, parent, synonym, otherSynonym, dismissal };
}
