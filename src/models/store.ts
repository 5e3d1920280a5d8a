import { createHash } from "node:crypto";
import { groupBy } from "../common/collections.js";
import { baseLanguage } from "../common/languages.js";
import { log } from "../common/log.js";
import { Refusal, type RefusalCode } from "../common/refusal.js";
import { type Model as ModelRow, type ModelKind, type Prisma, type Queryable, sql } from "../db/database.js";
import type { Listing } from "../db/listing.js";
import { FORMAT_VERSIONS, type Manifest, OLDEST_READABLE_FORMATS, type TrainedModel } from "../ml/trained-model.js";
import type { ModelRuntime } from "./runtime.js";

const CHUNK_BYTES = 4 * 1024 * 1024;
/** The `activatedAt` of a version that was stored without serving. */
const NEVER = new Date(0);
/** Of each kind, beside the one in use and those that were chosen. */
const KEPT_VERSIONS = 3;
/** A training works these out from the graph and the server. */
const DERIVED_SETTINGS = ["strongEncoder", "encoder", "maskedModel", "language"];

export type TrainingOptions = Record<string, string | string[] | number | boolean>;
export type Model = Omit<ModelRow, "manifest"> & { manifest: Manifest<unknown> };

function sha256(bytes: Uint8Array): string {
  return createHash("sha256").update(bytes).digest("hex");
}

export function asModel(row: ModelRow): Model {
  return row as unknown as Model;
}

/** Until the transaction ends, no other adds, activates or deletes a version of the graph's models. */
export async function lockModels(tx: Queryable, graphId: number): Promise<void> {
  await tx.$executeRaw`SELECT pg_advisory_xact_lock(hashtext('taxograft:models'), ${graphId})`;
}

/** Stores the next version. Unless told not to, it serves as soon as the transaction commits, and the previous one until then. */
export async function saveModel(
  tx: Queryable,
  about: { graphId: number; kind: ModelKind; graphRevision: number; language: string },
  { manifest, parts }: TrainedModel,
  { serves = true } = {},
): Promise<Model> {
  const { graphId, kind } = about;
  await lockModels(tx, graphId);
  const { _max: latest } = await tx.model.aggregate({ where: { graphId, kind }, _max: { version: true } });
  const createdAt = new Date();
  const model = await tx.model.create({
    data: {
      ...about,
      language: baseLanguage(about.language),
      version: (latest.version ?? 0) + 1,
      createdAt,
      activatedAt: serves ? createdAt : NEVER,
      manifest: manifest as unknown as Prisma.InputJsonObject,
    },
  });
  for (const [part, whole] of Object.entries(parts)) {
    // An empty part gets a chunk too, or it would be missing when the model is loaded.
    const chunkCount = Math.max(1, Math.ceil(whole.length / CHUNK_BYTES));
    for (let position = 0; position < chunkCount; position++) {
      const bytes = whole.subarray(position * CHUNK_BYTES, (position + 1) * CHUNK_BYTES);
      await tx.$executeRaw`INSERT INTO model_chunks VALUES (${model.id}, ${part}, ${position}, ${bytes}, ${sha256(bytes)})`;
    }
  }
  return asModel(model);
}

export function isOutdated({ kind, manifest }: Model): boolean {
  return manifest.formatVersion < OLDEST_READABLE_FORMATS[kind];
}

/** Whether a person has activated it, rather than its training. */
export function isChosen({ createdAt, activatedAt }: Omit<ModelRow, "manifest">): boolean {
  return activatedAt > createdAt;
}

/** Its row stays, since edges, suggestions and the history say which model proposed them. */
export async function deleteWeights(tx: Queryable, id: number): Promise<Model> {
  await tx.modelChunk.deleteMany({ where: { modelId: id } });
  return asModel(await tx.model.update({ where: { id }, data: { deletedAt: new Date() } }));
}

/** Call with the graph's models locked. Versions for another language are left, since the graph may go back to it. */
export async function pruneVersions(tx: Queryable, { graphId, kind, language }: Model): Promise<void> {
  const inUse = await lastActivated(tx, graphId, kind);
  const older = await tx.model.findMany({
    where: { graphId, kind, deletedAt: null, OR: [{ language }, { language: null }] },
    orderBy: { version: "desc" },
    skip: KEPT_VERSIONS,
  });
  for (const model of older) if (model.id !== inUse?.id && !isChosen(model)) await deleteWeights(tx, model.id);
}

/** The options that a version was trained with. */
export function optionsOf({ manifest }: Model): TrainingOptions {
  const settings = Object.entries(manifest.settings as TrainingOptions);
  return Object.fromEntries(settings.filter(([name]) => !DERIVED_SETTINGS.includes(name)));
}

/** The version that was activated last. While that is outdated there is none, as before the first training. */
export async function activeModel(
  db: Queryable,
  graphId: number,
  kind: ModelKind,
  except: number[] = [],
): Promise<Model | null> {
  const model = await lastActivated(db, graphId, kind, except);
  return model && !isOutdated(model) ? model : null;
}

/** Of the versions for the graph's language. */
export async function lastActivated(
  db: Queryable,
  graphId: number,
  kind: ModelKind,
  except: number[] = [],
): Promise<Model | null> {
  const graph = await db.graph.findUnique({ where: { id: graphId }, select: { language: true } });
  if (!graph) return null;
  const inLanguage = [{ language: null }, { language: baseLanguage(graph.language) }];
  const model = await db.model.findFirst({
    where: { graphId, kind, id: { notIn: except }, deletedAt: null, OR: inLanguage },
    orderBy: [{ activatedAt: "desc" }, { id: "desc" }],
  });
  return model && asModel(model);
}

/** The active version, or while that is corrupt, the intact one that served before it. */
export async function servingModel(
  { db, models }: { db: Queryable; models: ModelRuntime },
  graphId: number,
  kind: ModelKind,
): Promise<Model | null> {
  const active = await activeModel(db, graphId, kind);
  const corrupt: number[] = [];
  for (let model = active; model; model = await activeModel(db, graphId, kind, corrupt)) {
    const key = models.keyOf(model);
    if (!models.intact.has(key)) models.intact.set(key, await isIntact(db, model));
    if (models.intact.get(key)) return model;
    corrupt.push(model.id);
  }
  return active; // loading it says what is wrong
}

async function isIntact(db: Queryable, { id, graphId, kind, version }: Model): Promise<boolean> {
  const damagedChunks = await db.$executeRaw`
    SELECT FROM model_chunks WHERE model_id = ${id} AND sha256 <> encode(sha256(bytes), 'hex')`;
  if (damagedChunks > 0) log.error({ graphId, kind, version }, "a model is corrupt, and is passed over");
  return damagedChunks === 0;
}

export function modelsOfGraph(kind?: ModelKind | null): Listing<Model> {
  return {
    from: sql`models AS item WHERE item.graph_id = owner.id AND item.deleted_at IS NULL
      AND ${kind ? sql`item.kind = ${kind}::model_kind` : sql`true`}`,
    order: [{ value: sql`-item.id`, type: "int" }],
  };
}

/** A newer version of Taxograft may have stored the model, in a database or an archive. */
export function requireKnownFormat({ kind, version, manifest: { formatVersion } }: Model, code: RefusalCode): void {
  if (formatVersion <= FORMAT_VERSIONS[kind]) return;
  throw new Refusal(
    code,
    `Version ${version} of the model is in format ${formatVersion}, and this release reads up to ${FORMAT_VERSIONS[kind]}. ` +
      "Upgrade Taxograft, activate another version, or train again.",
  );
}

export async function loadModel<Settings>(db: Queryable, model: Model | null): Promise<TrainedModel<Settings> | null> {
  if (!model) return null;
  requireKnownFormat(model, "MODEL_UNAVAILABLE");
  const modelId = model.id;
  const listed = await db.modelChunk.findMany({
    where: { modelId },
    omit: { bytes: true },
    orderBy: { position: "asc" },
  });
  if (listed.length === 0) throw new Refusal("MODEL_UNAVAILABLE", `Version ${model.version} has been deleted.`);
  const parts: TrainedModel["parts"] = {};
  for (const [part, chunks] of groupBy(listed, (chunk) => chunk.part)) {
    const pieces: Uint8Array[] = [];
    for (const { position, sha256: expected } of chunks) {
      const { bytes } = await db.modelChunk.findUniqueOrThrow({
        where: { modelId_part_position: { modelId, part, position } },
      });
      if (sha256(bytes) !== expected) {
        throw new Refusal(
          "MODEL_UNAVAILABLE",
          `Version ${model.version} of the model is corrupt (in ${part}). Train it again.`,
        );
      }
      pieces.push(bytes);
    }
    parts[part] = Buffer.concat(pieces);
  }
  return { manifest: model.manifest as Manifest<Settings>, parts };
}
