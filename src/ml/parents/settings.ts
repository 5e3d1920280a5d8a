export interface TaxoExpanSettings {
  propagation: "GCN" | "GAT";
  positionEmbeddings: boolean;
  readout: "MEAN" | "WEIGHTED_MEAN" | "CONCATENATION";
  matcher: "LOG_BILINEAR" | "MLP";
  /** Whether a batch of queries shares its anchors, or each query has its own as in the paper. */
  negatives: "SHARED" | "PRIVATE";
  learningRate: number;
  maxEpochs: number;
  /** Epochs without a better validation MRR before training stops. */
  patience: number;
  seed: number;
}

export const DEFAULT_TAXOEXPAN: TaxoExpanSettings = {
  propagation: "GAT",
  positionEmbeddings: true,
  readout: "WEIGHTED_MEAN",
  matcher: "LOG_BILINEAR",
  negatives: "SHARED",
  learningRate: 0.001,
  maxEpochs: 30,
  patience: 3,
  seed: 1,
};

export const SIGNAL_NAMES = ["LEXICAL", "STRUCTURE", "NEIGHBOURS", "ANALOGY", "ENCODER", "STRONG_ENCODER"] as const;
export type Signal = (typeof SIGNAL_NAMES)[number];

export interface RankerSettings extends TaxoExpanSettings {
  /** Whether the graph gets a network of its own. Without one, TaxoExpan ranks the parents alone. */
  reranker: boolean;
  /** What that network sees. */
  signals: Signal[];
  strongEncoder?: string;
}

/** As one signal among many, the network is worth fewer epochs than when it ranks alone. */
export const DEFAULT_RANKER: RankerSettings = {
  ...DEFAULT_TAXOEXPAN,
  maxEpochs: 8,
  patience: 2,
  reranker: true,
  signals: [...SIGNAL_NAMES],
};

/** With fewer, too little is left to learn from once some are held out. */
export const MIN_TRAINING_LEAVES = 10;
