// The owner's key: an admin's key that Taxograft makes itself, and whose secret it keeps in a file for its user.
import { mkdir, readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { messageOf, quoted, Refusal } from "../common/refusal.js";
import type { ApiKey, Database, Queryable } from "../db/database.js";
import { hashOf, newSecret } from "./keys.js";

const NAME = "owner";
const HASH_DIGITS_IN_FILENAME = 8;

export interface OwnerKey {
  name: string;
  secret: string;
  file: string;
}

/** For a server that starts. It makes a key only where nobody has ever had a way in, so a revoked one stays revoked. */
export function ownerKeyAtStart(db: Database, home: string, hasLogin: boolean): Promise<OwnerKey | undefined> {
  return withKeyInUse(db, async (tx, inUse) => {
    if (inUse) return readKey(home, inUse);
    return hasLogin || (await tx.apiKey.count()) > 0 ? undefined : makeKey(tx, home);
  });
}

/** For the owner, who asks for it. Renewing revokes the one in use. */
export function obtainOwnerKey(db: Database, home: string, { renew }: { renew?: boolean }): Promise<OwnerKey> {
  return withKeyInUse(db, async (tx, inUse) => {
    if (!inUse) return makeKey(tx, home);
    if (renew) {
      await tx.apiKey.update({ where: { id: inUse.id }, data: { revokedAt: new Date() } });
      const made = await makeKey(tx, home);
      await rm(fileOf(home, inUse.hash), { force: true });
      return made;
    }
    const kept = await readKey(home, inUse);
    if (kept) return kept;
    const cause = `The key ${quoted(inUse.name)} is not in ${home}: it is on another machine, or lost.`;
    throw new Refusal("NOT_FOUND", `${cause} To revoke it and make another, add --renew.`);
  });
}

/** Holds a lock, so that servers which start together make one key between them. */
function withKeyInUse<T>(db: Database, work: (tx: Queryable, inUse: ApiKey | null) => Promise<T>): Promise<T> {
  return db.$transaction(async (tx) => {
    await tx.$executeRaw`LOCK TABLE api_keys IN SHARE ROW EXCLUSIVE MODE`;
    return work(tx, await tx.apiKey.findFirst({ where: { isOwners: true, revokedAt: null } }));
  });
}

/** Each key has its own, because one home can serve several databases. */
function fileOf(home: string, hash: string): string {
  return join(home, `${NAME}-${hash.slice(0, HASH_DIGITS_IN_FILENAME)}.key`);
}

async function readKey(home: string, { name, hash }: ApiKey): Promise<OwnerKey | undefined> {
  const file = fileOf(home, hash);
  const secret = (await readFile(file, "utf8").catch(() => "")).trim();
  return hashOf(secret) === hash ? { name, secret, file } : undefined;
}

/** The file is written before the transaction commits, so there is never a key that nobody holds. */
async function makeKey(tx: Queryable, home: string): Promise<OwnerKey> {
  const secret = newSecret();
  const hash = hashOf(secret);
  let name = NAME;
  for (let number = 2; await tx.apiKey.findUnique({ where: { name } }); number++) name = `${NAME}-${number}`;
  await tx.apiKey.create({ data: { name, hash, role: "ADMIN", isOwners: true } });
  const file = fileOf(home, hash);
  try {
    await mkdir(home, { recursive: true });
    await writeFile(file, `${secret}\n`, { mode: 0o600, flag: "wx" });
  } catch (error) {
    const advice = "Set TAXOGRAFT_HOME to a folder that can be written, or make a key with `taxograft keys create`.";
    throw new Refusal("INVALID", `The owner's key cannot be saved: ${messageOf(error)}. ${advice}`);
  }
  return { name, secret, file };
}
