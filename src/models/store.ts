import { createHash } from "node:crypto";
import { groupBy } from "../common/collections.js";
import { log } from "../common/log.js";
import { Refusal } from "../common/refusal.js";
import { type Model as ModelRow, type ModelKind, type Prisma, type Queryable, sql } from "../db/database.js";
import type { Listing } from "../db/listing.js";
import type { Manifest, TrainedModel } from "../ml/trained-model.js";

const CHUNK_BYTES = 4 << 20;

export type Model = Omit<ModelRow, "manifest"> & { manifest: Manifest<unknown> };

function sha256(bytes: Uint8Array): string {
  return createHash("sha256").update(bytes).digest("hex");
}

function asModel(row: ModelRow): Model {
  return row as unknown as Model;
}

/** Stores the next version. It serves as soon as the transaction commits, and the previous one until then. */
export async function saveModel(
  tx: Queryable,
  about: { graphId: number; kind: ModelKind; graphRevision: number },
  { manifest, parts }: TrainedModel,
): Promise<Model> {
  const { graphId, kind } = about;
  await tx.$executeRaw`SELECT pg_advisory_xact_lock(hashtext('taxograft:models'), ${graphId})`;
  const { _max: latest } = await tx.model.aggregate({ where: { graphId, kind }, _max: { version: true } });
  const model = await tx.model.create({
    data: { ...about, version: (latest.version ?? 0) + 1, manifest: manifest as unknown as Prisma.InputJsonObject },
  });
  for (const [part, whole] of Object.entries(parts)) {
    for (let position = 0; position === 0 || position * CHUNK_BYTES < whole.length; position++) {
      const bytes = whole.subarray(position * CHUNK_BYTES, (position + 1) * CHUNK_BYTES);
      await tx.$executeRaw`INSERT INTO model_chunks VALUES (${model.id}, ${part}, ${position}, ${bytes}, ${sha256(bytes)})`;
    }
  }
  return asModel(model);
}

export async function activeModel(
  db: Queryable,
  graphId: number,
  kind: ModelKind,
  except: number[] = [],
): Promise<Model | null> {
  const model = await db.model.findFirst({
    where: { graphId, kind, id: { notIn: except } },
    orderBy: [{ activatedAt: "desc" }, { id: "desc" }],
  });
  return model && asModel(model);
}

/** The active version, or while that is corrupt, the intact one that served before it. */
export async function servingModel(
  { db, models }: { db: Queryable; models: { intact: Map<number, boolean> } },
  graphId: number,
  kind: ModelKind,
): Promise<Model | null> {
  const active = await activeModel(db, graphId, kind);
  const corrupt: number[] = [];
  for (let model = active; model; model = await activeModel(db, graphId, kind, corrupt)) {
    if (!models.intact.has(model.id)) models.intact.set(model.id, await isIntact(db, model));
    if (models.intact.get(model.id)) return model;
    corrupt.push(model.id);
  }
  return active; // loading it says what is wrong
}

async function isIntact(db: Queryable, { id, graphId, kind, version }: Model): Promise<boolean> {
  const damaged = await db.$executeRaw`
    SELECT FROM model_chunks WHERE model_id = ${id} AND sha256 <> encode(sha256(bytes), 'hex')`;
  if (damaged > 0) log.error({ graphId, kind, version }, "a model is corrupt, and is passed over");
  return damaged === 0;
}

export function modelsOfGraph(kind?: ModelKind | null): Listing<Model> {
  return {
    from: sql`models AS item WHERE item.graph_id = owner.id AND ${kind ? sql`item.kind = ${kind}::model_kind` : sql`true`}`,
    order: [{ value: sql`-item.id`, type: "int" }],
  };
}

/** Makes a version the one that serves, until the next training. */
export async function activateModel(db: Queryable, id: number): Promise<Model> {
  const activated = await db.model.updateManyAndReturn({ where: { id }, data: { activatedAt: new Date() } });
  if (activated.length === 0) throw new Refusal("NOT_FOUND", "There is no such model.", ["modelId"]);
  return asModel(activated[0]);
}

export async function loadModel<Settings>(db: Queryable, model: Model | null): Promise<TrainedModel<Settings> | null> {
  if (!model) return null;
  const modelId = model.id;
  const listed = await db.modelChunk.findMany({
    where: { modelId },
    omit: { bytes: true },
    orderBy: { position: "asc" },
  });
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
