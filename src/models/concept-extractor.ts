import { quoted, Refusal } from "../common/refusal.js";
import { checkedRange } from "../common/text.js";
import { inSnapshot } from "../db/database.js";
import { DEFAULT_EXTRACTOR, type ExtractorSettings, MIN_TRAINING_ENTITIES } from "../ml/concepts/settings.js";
import { labelledEntities, phraseRecords } from "./extraction-examples.js";
import { readerFor, supportedLanguage } from "./pretrained.js";
import type { Trainer } from "./trainer.js";

export const conceptExtractorTrainer: Trainer<Partial<ExtractorSettings>> = {
  async check(db, graph, options) {
    const { trees, maxEpochs } = { ...DEFAULT_EXTRACTOR, ...options };
    checkedRange(trees, "trees", 10, 1000);
    checkedRange(maxEpochs, "maxEpochs", 1, 1000);
    supportedLanguage(graph.language, "extraction");
    const where = { graphId: graph.id, description: { not: null }, memberships: { some: {} } };
    const count = await db.entity.count({ where, take: MIN_TRAINING_ENTITIES });
    if (count < MIN_TRAINING_ENTITIES) {
      const need = `it needs ${MIN_TRAINING_ENTITIES} entities with a description and a concept, and has ${count}`;
      throw new Refusal("INVALID", `The graph ${quoted(graph.key)} is too small to train on: ${need}.`, ["graph"]);
    }
  },

  async train({ db, graph, options, pretrained, host, calls }) {
    const language = supportedLanguage(graph.language, "extraction");
    const { graphRevision, ...examples } = await inSnapshot(db, async (tx) => ({
      graphRevision: (await tx.graph.findUniqueOrThrow({ where: { id: graph.id } })).revision,
      entities: await labelledEntities(tx, graph.id),
      phrases: await phraseRecords(tx, graph.id),
    }));
    const training = {
      ...examples,
      language,
      encoder: readerFor(language, pretrained),
      settings: { ...DEFAULT_EXTRACTOR, ...options },
    };
    return { model: await host.run("trainConceptExtractor", training, calls), graphRevision };
  },
};
