// A trained ranker, as it is stored.
import type { Calibration } from "../probability/calibration.js";
import { range } from "../../common/collections.js";
import { jsonPart, readJsonPart, readWeightParts, type TrainedModel, weightParts } from "../trained-model.js";
import type { AdoptionWeights } from "./adoption/adoption-model.js";
import type { IntakeModel } from "./intake/intake-model.js";
import { readRegression, type RegressionWeights } from "./reranker/parent-regression.js";
import { Reranker } from "./reranker/reranker.js";
import { currentNames, currentWeights } from "./reranker/retired-features.js";
import type { Member } from "./scoring.js";
import type { RankerSettings } from "./settings.js";
import { TaxoExpan } from "./taxoexpan/taxoexpan.js";

export interface StoredRanker {
  network: TaxoExpan;
  members: Member[];
  /** Absent when TaxoExpan ranks alone. */
  reranking?: { featureNames: string[]; regression: RegressionWeights };
  /** These two are absent from format 1. They are then fitted when the ranker is first asked, as on an untrained graph. */
  intake?: IntakeModel;
  adoption?: AdoptionWeights;
}

/** The part that is JSON. */
interface EnsemblePart {
  members: Omit<Member, "reranker">[];
  featureNames?: string[];
  intake?: IntakeModel;
  adoption?: AdoptionWeights;
}

export function rankerParts({ network, members, reranking, intake, adoption }: StoredRanker): TrainedModel["parts"] {
  const ensemble: EnsemblePart = {
    members: members.map(({ networkWeight, calibration }) => ({ networkWeight, calibration })),
    featureNames: reranking?.featureNames,
    intake,
    adoption,
  };
  const parts = {
    ensemble: jsonPart(ensemble),
    ...weightParts("taxoexpan", network.parameters.values()),
    ...weightParts("regression", reranking?.regression ?? {}),
  };
  for (const [index, { reranker }] of members.entries())
    Object.assign(parts, weightParts(`reranker${index}`, reranker?.parameters.values() ?? {}));
  return parts;
}

export function readRanker({ manifest, parts }: TrainedModel<RankerSettings>, width: number): StoredRanker {
  const { members, featureNames, intake, adoption } =
    manifest.formatVersion === 1 ? ensembleOfFormat1(parts) : (readJsonPart(parts.ensemble) as EnsemblePart);
  const network = new TaxoExpan(width, manifest.settings);
  network.parameters.assign(readWeightParts("taxoexpan", parts));
  if (!featureNames) return { network, members, intake, adoption };
  const names = currentNames(featureNames);
  return {
    network,
    members: members.map((member, index) => {
      const reranker = new Reranker(names.length);
      reranker.parameters.assign(currentWeights(featureNames, readWeightParts(`reranker${index}`, parts)));
      return { ...member, reranker };
    }),
    reranking: { featureNames: names, regression: readRegression(parts) },
    intake,
    adoption,
  };
}

/** Format 1 has one calibration and one network weight for all of its rerankers. */
function ensembleOfFormat1(parts: TrainedModel["parts"]): EnsemblePart {
  const calibration = readJsonPart(parts.calibration) as Calibration;
  if (!("stack" in parts)) return { members: [{ networkWeight: 1, calibration }] };
  const stack = readJsonPart(parts.stack) as { folds: number; networkWeight: number; featureNames: string[] };
  const { folds, networkWeight, featureNames } = stack;
  return { members: range(folds).map(() => ({ networkWeight, calibration })), featureNames };
}
