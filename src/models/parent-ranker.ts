import { quoted, Refusal } from "../common/refusal.js";
import { checkedRange } from "../common/text.js";
import { countPlacedLeaves, taxonomyEdits } from "../graph/taxonomy-edits.js";
import { DEFAULT_TAXOEXPAN, MIN_TRAINING_LEAVES, type TaxoExpanSettings } from "../ml/parents/settings.js";
import { sentenceEncoderFor } from "./pretrained.js";
import type { Trainer } from "./trainer.js";

export const parentRankerTrainer: Trainer<Partial<TaxoExpanSettings>> = {
  async check(db, graph, options) {
    const { learningRate, maxEpochs, patience } = { ...DEFAULT_TAXOEXPAN, ...options };
    checkedRange(learningRate, "learningRate", 0.000001, 1);
    checkedRange(maxEpochs, "maxEpochs", 1, 1000);
    checkedRange(patience, "patience", 1, 1000);
    const leaves = await countPlacedLeaves(db, graph.id, MIN_TRAINING_LEAVES);
    if (leaves < MIN_TRAINING_LEAVES) {
      const need = `it needs ${MIN_TRAINING_LEAVES} leaves (concepts with a parent and no child), and has ${leaves}`;
      throw new Refusal("INVALID", `The graph ${quoted(graph.key)} is too small to train on: ${need}.`, ["graph"]);
    }
  },

  async train({ db, graph, options, pretrained, host, calls }) {
    const { concepts, revision } = await taxonomyEdits(db, graph.id, null);
    const encoder = sentenceEncoderFor(graph.language, pretrained);
    const settings = { ...DEFAULT_TAXOEXPAN, ...options };
    return {
      model: await host.run("trainParentRanker", { concepts, encoder, settings }, calls),
      graphRevision: revision,
    };
  },
};
