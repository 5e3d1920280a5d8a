import { createHash, randomBytes } from "node:crypto";
import { quoted, Refusal } from "../common/refusal.js";
import { cleanLabel } from "../common/text.js";
import { type ApiKey, type Database, type Role, sql } from "../db/database.js";
import type { Listing } from "../db/listing.js";
import type { ReadPool } from "../db/read-pool.js";
import { requireGraph } from "../graph/graphs.js";
import { SUBJECT_PREFIX } from "./tokens.js";

const MAX_NAME_LENGTH = 200;
const SECRET_BYTES = 32;

export function newSecret(): string {
  return `tg_${randomBytes(SECRET_BYTES).toString("base64url")}`;
}

export function hashOf(secret: string): string {
  return createHash("sha256").update(secret).digest("hex");
}

/** Only the secret's hash is stored, so this is the one time that it is seen. */
export async function createKey(
  db: Database,
  input: { name: string; role: Role; graph?: string | null },
): Promise<{ apiKey: ApiKey; secret: string }> {
  const name = cleanLabel(input.name, "name", MAX_NAME_LENGTH);
  if (name.startsWith(SUBJECT_PREFIX)) {
    const message = `Names that start with ${quoted(SUBJECT_PREFIX)} are those of people who sign in.`;
    throw new Refusal("INVALID", message, ["name"]);
  }
  const secret = newSecret();
  return db.$transaction(async (tx) => {
    const graph = input.graph == null ? null : await requireGraph(tx, input.graph);
    // A key must not outlive its graph, or it would open the next graph of that name.
    if (graph && (await tx.$executeRaw`SELECT FROM graphs WHERE id = ${graph.id} FOR KEY SHARE`) === 0)
      throw new Refusal("NOT_FOUND", "The graph has been deleted.", ["graph"]);
    const data = { name, role: input.role, graph: graph?.key, hash: hashOf(secret) };
    const apiKey = (await tx.apiKey.createManyAndReturn({ data, skipDuplicates: true })).at(0);
    if (apiKey) return { apiKey, secret };
    const message = `A key is named ${quoted(name)} already. The history goes by these names, so none is used twice.`;
    throw new Refusal("DUPLICATE", message, ["name"]);
  });
}

/** Revoking twice is no error. With `graph`, only a key for that graph is found. */
export async function revokeKey(db: Database, givenName: string, graph: string | null): Promise<ApiKey> {
  const where = { name: cleanLabel(givenName, "name", MAX_NAME_LENGTH), graph: graph ?? undefined };
  await db.apiKey.updateMany({ where: { ...where, revokedAt: null }, data: { revokedAt: new Date() } });
  const key = await db.apiKey.findFirst({ where });
  if (!key) throw new Refusal("NOT_FOUND", `There is no key named ${quoted(where.name)}.`, ["name"]);
  return key;
}

/** All keys, or those for one graph. The list is the server's, so it ignores `owner.id`. */
export function keysFor(graph: string | null): Listing<ApiKey> {
  return {
    from: sql`api_keys AS item WHERE ${graph === null ? sql`true` : sql`item.graph = ${graph}`}`,
    order: [{ value: sql`item.name`, type: "text" }],
  };
}

/** By the hash of their secret. */
export async function keysWithHashes(readPool: ReadPool, hashes: string[]): Promise<Map<string, ApiKey>> {
  const keys = await readPool.rows<ApiKey>(sql`SELECT * FROM api_keys WHERE hash = ANY(${hashes}::text[])`);
  return new Map(keys.map((key) => [key.hash, key]));
}

/** Whether somebody has made a key, which closes an open server. Revoked ones count. */
export const HAS_KEYS = sql`EXISTS (SELECT FROM api_keys WHERE NOT is_owners)`;

export async function hasKeys(readPool: ReadPool): Promise<boolean> {
  return (await readPool.rows(sql`SELECT WHERE ${HAS_KEYS}`)).length > 0;
}
