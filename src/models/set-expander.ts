import { quoted, Refusal } from "../common/refusal.js";
import { checkedRange } from "../common/text.js";
import { type Queryable, refreshStatistics } from "../db/database.js";
import { corpusSize, documentsAfter } from "../graph/documents/documents.js";
import { replaceMentions } from "../graph/entities/mentions.js";
import type { CandidateEntity } from "../ml/sets/portraits.js";
import type { StoredIndexSettings } from "../ml/sets/index-corpus.js";
import { DEFAULT_MENTIONS_PER_NAME, type IndexSettings, MAX_CANDIDATES } from "../ml/sets/settings.js";
import { expanderModels, supportedLanguage } from "./pretrained.js";
import { activeModel, loadModel } from "./store.js";
import type { Trainer } from "./trainer.js";

/** With fewer entities than this, names are mined from the documents unless the user says otherwise. */
const FEW_ENTITIES = 50;
const MAX_WAITING = 5000;

/** One entity for each name: the oldest, with the first description that any of them has. */
export function candidateEntities(db: Queryable, graphId: number): Promise<CandidateEntity[]> {
  return db.$queryRaw`
    SELECT min(id) AS "entityId", name, (array_agg(left(description, 300) ORDER BY description IS NULL, id))[1] AS description
    FROM entities WHERE graph_id = ${graphId} GROUP BY name ORDER BY 1 LIMIT ${MAX_CANDIDATES}`;
}

/** The people, places and organisations that wait in the queue and are likelier real than not, the commonest first. */
function waitingNames(db: Queryable, graphId: number): Promise<{ name: string; aliases: string[] }[]> {
  return db.$queryRaw`
    SELECT proposal ->> 'name' AS name, proposal -> 'aliases' AS aliases FROM suggestions AS item
    WHERE graph_id = ${graphId} AND kind = 'ENTITY' AND status = 'PENDING' AND confidence >= 0.5
      AND NOT EXISTS (SELECT FROM entities WHERE graph_id = ${graphId} AND folded = item.folded)
    ORDER BY (proposal ->> 'count')::int DESC, id LIMIT ${MAX_WAITING}`;
}

export const setExpanderTrainer: Trainer<Partial<IndexSettings>> = {
  async check(db, graph, { mentionsPerName = DEFAULT_MENTIONS_PER_NAME, mining = true }) {
    checkedRange(mentionsPerName, "mentionsPerName", 1, 100);
    supportedLanguage(graph.language, "expansion");
    const entityCount = await db.entity.count({ where: { graphId: graph.id } });
    const refuse = (fault: string): Refusal =>
      new Refusal("INVALID", `The graph ${quoted(graph.key)} ${fault}.`, ["graph"]);
    if (entityCount > MAX_CANDIDATES) throw refuse(`has ${entityCount} entities, and an index holds ${MAX_CANDIDATES}`);
    if (entityCount > 0) return;
    const canMine = mining && (await db.document.findFirst({ where: { graphId: graph.id } })) !== null;
    if (!canMine) {
      throw refuse("has nothing to index: it needs entities, or documents to mine names from");
    }
  },

  async train({ db, graph, options, pretrained, host, calls }) {
    const entities = await candidateEntities(db, graph.id);
    const previous = await activeModel(db, graph.id, "SET_EXPANDER");
    // Approving mined names makes entities, which must not switch the mining off.
    const previousSettings = previous?.manifest.settings as IndexSettings | undefined;
    const mining = previousSettings?.mining === true || entities.length < FEW_ENTITIES;
    const waiting = options.mining === false ? [] : await waitingNames(db, graph.id);
    const aliased = await db.$queryRaw<{ aliases: string[] }[]>`
      SELECT aliases FROM entities WHERE graph_id = ${graph.id} AND aliases IS NOT NULL`;
    const { model, mentions } = await host.run(
      "indexCorpus",
      {
        ...expanderModels(supportedLanguage(graph.language, "expansion"), pretrained),
        entities,
        waitingNames: waiting.map(({ name }) => name),
        aliases: [...aliased, ...waiting].flatMap(({ aliases }) => aliases),
        documentCount: (await corpusSize(db, graph.id)).documents,
        settings: { mining, mentionsPerName: DEFAULT_MENTIONS_PER_NAME, ...options },
      },
      {
        ...calls,
        documentsAfter: (id) => documentsAfter(db, graph.id, id),
        // A corrupt index is no reason not to build a new one.
        loadPrevious: () => loadModel<StoredIndexSettings>(db, previous).catch(() => null),
      },
    );
    return {
      model,
      graphRevision: graph.revision,
      async saveWith(tx) {
        await replaceMentions(tx, graph.id, graph.revision, mentions);
        await refreshStatistics(tx, ["mentions"]);
      },
    };
  },
};
