// A job's file is kept in Postgres, so that any worker can read it.
import type { Queryable } from "../db/database.js";

const CHUNK_BYTES = 2 ** 20;

export async function storeUpload(tx: Queryable, jobId: number, body: AsyncIterable<Uint8Array>): Promise<void> {
  let position = 0;
  let pieces: Uint8Array[] = [];
  let size = 0;
  const flush = async (): Promise<void> => {
    await tx.$executeRaw`INSERT INTO upload_chunks VALUES (${jobId}, ${position++}, ${Buffer.concat(pieces)})`;
    pieces = [];
    size = 0;
  };
  for await (const piece of body) {
    pieces.push(piece);
    size += piece.length;
    if (size >= CHUNK_BYTES) await flush();
  }
  if (size > 0) await flush();
}

/** Its first bytes. */
export async function startOfUpload(db: Queryable, jobId: number, length = 64): Promise<Uint8Array> {
  const rows = await db.$queryRaw<{ bytes: Uint8Array }[]>`
    SELECT substr(bytes, 1, ${length}::int) AS bytes FROM upload_chunks WHERE job_id = ${jobId} AND position = 0`;
  return rows.at(0)?.bytes ?? new Uint8Array();
}

export async function* readUpload(
  db: Queryable,
  jobId: number,
  onProgress: (fraction: number) => Promise<void>,
): AsyncGenerator<Uint8Array> {
  const count = await db.uploadChunk.count({ where: { jobId } });
  for (let position = 0; position < count; position++) {
    await onProgress(position / count);
    yield (await db.uploadChunk.findUniqueOrThrow({ where: { jobId_position: { jobId, position } } })).bytes;
  }
}
