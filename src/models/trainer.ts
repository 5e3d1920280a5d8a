import type { Database, Graph, Queryable } from "../db/database.js";
import type { ModelHost } from "../ml/host/model-host.js";
import type { TrainedModel, TrainingCalls } from "../ml/trained-model.js";
import type { PretrainedChoices } from "./pretrained.js";

export interface Training<Options> {
  db: Database;
  graph: Graph;
  options: Options;
  pretrained: PretrainedChoices;
  host: ModelHost;
  calls: TrainingCalls;
}

export interface Trained {
  model: TrainedModel;
  graphRevision: number;
  /** Stores whatever else the training found, in the transaction that stores the model. */
  saveWith?: (tx: Queryable) => Promise<void>;
}

/** What a kind of model must supply to be trained. */
export interface Trainer<Options> {
  /** Refuses, before a job is queued, options out of range and a graph with too little to learn from. */
  check(db: Queryable, graph: Graph, options: Options, pretrained: PretrainedChoices): Promise<void>;
  train(training: Training<Options>): Promise<Trained>;
}
