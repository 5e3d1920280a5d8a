// Choosing which version of a model serves, and deleting the others.
import type { Credit } from "../common/credit.js";
import { baseLanguage } from "../common/languages.js";
import { Refusal } from "../common/refusal.js";
import type { Database, Queryable } from "../db/database.js";
import { retrain } from "./retraining.js";
import {
  activeModel,
  asModel,
  deleteWeights,
  isOutdated,
  lockModels,
  type Model,
  requireKnownFormat,
} from "./store.js";
import type { ModelServices } from "./training.js";

/** Makes a version the one that serves, until a person trains or activates another. An outdated one is trained again instead. */
export function activateModel(caller: ModelServices & Credit, id: number): Promise<Model> {
  return caller.db.$transaction(async (tx) => {
    const model = await lockedModel(tx, id);
    requireKnownFormat(model, "CONFLICT");
    const { language } = await tx.graph.findUniqueOrThrow({ where: { id: model.graphId } });
    if (model.language !== null && model.language !== baseLanguage(language)) {
      const message = `Version ${model.version} was trained for "${model.language}", and the graph's language is now "${language}".`;
      throw new Refusal("CONFLICT", message, ["modelId"]);
    }
    if (isOutdated(model)) await retrain(caller, tx, model);
    return asModel(await tx.model.update({ where: { id }, data: { activatedAt: new Date() } }));
  });
}

export function deleteModel(db: Database, id: number): Promise<Model> {
  return db.$transaction(async (tx) => {
    const { graphId, kind, version } = await lockedModel(tx, id);
    if ((await activeModel(tx, graphId, kind))?.id === id)
      throw new Refusal("CONFLICT", `Version ${version} is in use. Activate or train another first.`, ["modelId"]);
    return deleteWeights(tx, id);
  });
}

/** Read under the lock, so that no version is activated and deleted at once. */
async function lockedModel(tx: Queryable, id: number): Promise<Model> {
  const owner = await tx.model.findUnique({ where: { id }, select: { graphId: true } });
  if (owner) await lockModels(tx, owner.graphId);
  const model = await tx.model.findUnique({ where: { id } });
  if (!model) throw new Refusal("NOT_FOUND", "There is no such model.", ["modelId"]);
  if (model.deletedAt) throw new Refusal("NOT_FOUND", `Version ${model.version} has been deleted.`, ["modelId"]);
  return asModel(model);
}
