import { quoted, Refusal } from "../common/refusal.js";
import type { Graph, Queryable } from "../db/database.js";
import { documentTexts } from "../graph/documents/texts.js";
import { taxonomyEdits } from "../graph/taxonomy-edits.js";
import type { ServingCalls } from "../ml/classes/followed-taxonomy.js";
import { type ClassifierSettings, DEFAULT_CLASSIFIER } from "../ml/classes/settings.js";
import { MIN_TAGGED_DOCUMENTS } from "../ml/tags/settings.js";
import type { RankedTag, TextToTag } from "../ml/tags/tag-documents.js";
import type { JudgedDocument } from "../ml/tags/train-tagger.js";
import { encodingOf, type Serving } from "./classifier.js";
import { sentenceEncoderFor } from "./pretrained.js";
import { loadModel, type Model, servingModel } from "./store.js";
import type { Trainer } from "./trainer.js";

/** Past this limit, only the latest are learnt from. */
const MAX_DOCUMENTS = 20_000;

export const taggerTrainer: Trainer<Partial<ClassifierSettings>> = {
  async check(db, graph) {
    const where = { graphId: graph.id, taggings: { some: { concept: { deprecated: false } } } };
    const count = await db.document.count({ where, take: MIN_TAGGED_DOCUMENTS });
    if (count < MIN_TAGGED_DOCUMENTS) {
      const need = `it needs ${MIN_TAGGED_DOCUMENTS} documents that have a concept, and has ${count}`;
      throw new Refusal("INVALID", `The graph ${quoted(graph.key)} is too small to train on: ${need}.`, ["graph"]);
    }
  },

  async train({ db, graph, options, pretrained, host, calls }) {
    const { concepts, revision } = await taxonomyEdits(db, graph.id, null);
    const training = {
      concepts,
      language: graph.language,
      documents: await judgedDocuments(db, graph.id),
      ...encodingOf(sentenceEncoderFor(graph.language, pretrained)),
      settings: { ...DEFAULT_CLASSIFIER, ...options },
    };
    const model = await host.run("trainTagger", training, { ...calls, loadTexts: (ids) => documentTexts(db, ids) });
    return { model, graphRevision: revision };
  },
};

/** The documents that have tags, or rejected ones. A rejection does not count once somebody has added that tag by hand. */
function judgedDocuments(db: Queryable, graphId: number): Promise<JudgedDocument[]> {
  return db.$queryRaw`
    WITH verdicts AS (
      SELECT document_id, concept_id, true AS is_tag, origin = 'SUGGESTED' AS is_suggested
      FROM taggings WHERE graph_id = ${graphId}
      UNION ALL
      SELECT *, false, true FROM (
        SELECT (proposal ->> 'documentId')::int, (proposal ->> 'conceptId')::int FROM suggestions
        WHERE graph_id = ${graphId} AND kind = 'TAG' AND status = 'REJECTED' AND proposal ? 'documentId'
        EXCEPT SELECT document_id, concept_id FROM taggings WHERE graph_id = ${graphId}
      ) AS rejected
    )
    SELECT * FROM (
      SELECT document_id AS id, bool_and(is_suggested) AS "isSuggested",
        coalesce(array_agg(concept_id ORDER BY concept_id) FILTER (WHERE is_tag), '{}') AS "conceptIds",
        coalesce(array_agg(concept_id ORDER BY concept_id) FILTER (WHERE NOT is_tag), '{}') AS "rejectedIds"
      FROM verdicts GROUP BY document_id ORDER BY bool_or(is_tag) DESC, document_id DESC LIMIT ${MAX_DOCUMENTS}
    ) AS latest ORDER BY id`;
}

export interface ServingTagger {
  /** Null before the first training. */
  model: Model | null;
  /** Whether the confidences were measured on this graph's own documents. */
  calibrated: boolean;
  rank: (documents: TextToTag[], options: { limit: number; areStored: boolean }) => Promise<RankedTag[][]>;
}

/** The tagger that serves a graph, in its own process. */
export async function servingTagger({ db, models, signal }: Serving, graph: Graph): Promise<ServingTagger> {
  const model = await servingModel({ db, models }, graph.id, "TAGGER");
  const encoder = model?.manifest.encoder ?? sentenceEncoderFor(graph.language, models.pretrained);
  const { revision, language } = graph;
  const request = { cacheKey: models.keyOf(model, graph), revision, language, ...encodingOf(encoder) };
  const calls: ServingCalls = {
    loadModel: () => loadModel(db, model),
    loadEdits: (since) => taxonomyEdits(db, graph.id, since),
  };
  return {
    model,
    calibrated: (model?.manifest.validation.examples ?? 0) >= MIN_TAGGED_DOCUMENTS,
    rank: (documents, options) =>
      models.serving("TAGGER", graph.id).run("tagDocuments", { ...request, ...options, documents }, calls, signal),
  };
}
