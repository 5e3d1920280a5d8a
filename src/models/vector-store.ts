// Sentence vectors in Postgres, shared by every graph, model and server. They are a cache: any can be encoded again.
import { createHash } from "node:crypto";
import { log } from "../common/log.js";
import type { Queryable } from "../db/database.js";
import type { VectorStore } from "../ml/encoder/vector-store.js";

/** A vector that no model has loaded for this long is deleted. */
const KEPT_DAYS = 90;
/** Renewing rewrites the row, so it is not done at every load. */
const RENEWED_AFTER_DAYS = 7;

/** Only this is stored of a text. In UTF-16, since UTF-8 would make all lone surrogates one. */
function hashOf(text: string): Buffer {
  return createHash("sha256").update(text, "utf16le").digest();
}

export function vectorsInPostgres(db: Queryable): VectorStore {
  return {
    async read(encoder, texts, keep) {
      const hashes = texts.map(hashOf);
      const vectors = texts.map((): Uint8Array | null => null);
      await unlessAway(async () => {
        const rows = await db.$queryRaw<{ place: number; vector: Uint8Array; isDue: boolean }[]>`
          SELECT place::int - 1 AS place, vector, used_on < current_date - ${RENEWED_AFTER_DAYS}::int AS "isDue"
          FROM unnest(${hashes}::bytea[]) WITH ORDINALITY AS wanted (hash, place),
            -- The limit keeps this a look-up by key while the statistics still say that the table is small.
            LATERAL (SELECT * FROM text_vectors WHERE encoder = ${encoder} AND text_hash = hash LIMIT 1) AS stored`;
        for (const { place, vector } of rows) vectors[place] = vector;
        const due = rows.filter(({ isDue }) => isDue).map(({ place }) => hashes[place]);
        if (keep && due.length > 0) await renew(db, encoder, due);
      });
      return vectors;
    },

    // In the order of the key, so that two writers of the same texts cannot deadlock.
    write: (encoder, texts, vectors) =>
      unlessAway(
        () => db.$executeRaw`
          INSERT INTO text_vectors (encoder, text_hash, vector)
          SELECT ${encoder}, hash, vector FROM unnest(${texts.map(hashOf)}::bytea[], ${vectors}::bytea[]) AS given (hash, vector)
          ORDER BY hash ON CONFLICT DO NOTHING`,
      ),
  };
}

/** A row that is locked is being renewed by another server, or deleted. */
async function renew(db: Queryable, encoder: string, hashes: Buffer[]): Promise<void> {
  await db.$executeRaw`
    UPDATE text_vectors SET used_on = current_date WHERE (encoder, text_hash) IN (
      SELECT encoder, text_hash FROM text_vectors WHERE encoder = ${encoder} AND text_hash = ANY(${hashes}::bytea[])
      FOR UPDATE SKIP LOCKED)`;
}

export function deleteUnusedVectors(db: Queryable): Promise<void> {
  return unlessAway(() => db.$executeRaw`DELETE FROM text_vectors WHERE used_on < current_date - ${KEPT_DAYS}::int`);
}

/** A moment without the database is no reason to lose a long training. */
async function unlessAway(work: () => Promise<unknown>): Promise<void> {
  await work().catch((error: unknown) => log.warn({ err: error }, "the stored vectors could not be used"));
}
