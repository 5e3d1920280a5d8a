import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";
import { lock } from "proper-lockfile";
import { log } from "../common/log.js";
import { messageOf, Refusal } from "../common/refusal.js";
import { PostgresPrograms } from "./postgres-programs.js";

const USER = "taxograft";
const START_SECONDS = 600;
/** A lock that its holder has not refreshed for this long was left by a crash. */
const ABANDONED_LOCK_MS = 15_000;
const LOCK_RETRY_MS = 200;
/** Before each attempt, so that a restart by other means, or the last backends of a dead Postgres, can end first. */
const RESTART_PAUSE_MS = 1000;
const CONNECT_TIMEOUT_MS = 5000;
const ANY_PORT = 0;
const PASSWORD_BYTES = 24;
const SHOWN_LOG_LINES = 5;
/** Of `postmaster.pid`, counted from 0. */
const LINE_OF_PORT = 3;
/** SQL for the id of the advisory lock that all the processes which use this Postgres share. */
const IN_USE_LOCK = "hashtext('taxograft:embedded')";

export interface EmbeddedPostgres {
  url: string;
  /** Stops Postgres, unless another process still uses it. */
  release(): Promise<void>;
}

/**
 * Starts the Postgres under `home`, or adopts it if it is running: after a crash, or for another command. Until it is
 * released, it is started again whenever it dies.
 */
export async function startEmbeddedPostgres(home: string): Promise<EmbeddedPostgres> {
  const folder = join(home, "postgres");
  mkdirSync(home, { recursive: true });
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const { cluster, use } = await oneAtATime(home, async () => {
    const cluster = new Cluster(folder, await PostgresPrograms.prepare(folder));
    await cluster.initialise();
    return { cluster, use: await startOrJoin(cluster) };
  });
  const released = new AbortController();
  const lastUse = keepRunning(home, cluster, use, released.signal);
  return {
    url: cluster.url(),
    async release() {
      released.abort();
      const { client } = await lastUse;
      await oneAtATime(home, async () => {
        // Closing alone would free the lock only a moment later.
        await client.query("SELECT pg_advisory_unlock_all()").catch(() => undefined);
        await client.end();
        await stopIfUnused(cluster);
      });
    },
  };
}

/** A connection that holds the shared lock, which Postgres frees however this process ends. */
interface Use {
  client: pg.Client;
  ended: Promise<unknown>;
}

async function startOrJoin(cluster: Cluster): Promise<Use> {
  const client = await cluster.connect().catch(async () => {
    await cluster.start();
    return cluster.connect();
  });
  const ended = new Promise((resolve) => client.once("end", resolve));
  await client.query(`SELECT pg_advisory_lock_shared(${IN_USE_LOCK})`);
  cluster.keepPort();
  return { client, ended };
}

/** Returns the use that is current when `released` aborts. */
async function keepRunning(home: string, cluster: Cluster, first: Use, released: AbortSignal): Promise<Use> {
  const releasing = once(released, "abort");
  for (let use = first; ;) {
    await Promise.race([use.ended, releasing]);
    await sleep(RESTART_PAUSE_MS, undefined, { signal: released }).catch(() => undefined);
    if (released.aborted) return use;
    try {
      use = await oneAtATime(home, () => startOrJoin(cluster));
      log.warn("the embedded Postgres was lost, and is running again");
    } catch (error) {
      log.error({ reason: messageOf(error) }, "the embedded Postgres is lost, and will be tried again");
    }
  }
}

/** Asks over a new connection, since the Postgres that runs now may be one that another process has started. */
async function stopIfUnused(cluster: Cluster): Promise<void> {
  const client = await cluster.connect().catch(() => undefined);
  if (!client) return;
  const isUnused = await isOnlyUser(client).finally(() => client.end());
  if (isUnused) await cluster.stop();
}

/** The shared lock can be had alone only if no other process holds it. */
async function isOnlyUser(client: pg.Client): Promise<boolean> {
  const { rows } = await client.query<{ last: boolean }>(`SELECT pg_try_advisory_lock(${IN_USE_LOCK}) AS last`);
  return rows[0].last;
}

/** Only one process at a time starts or stops the Postgres of a home. */
async function oneAtATime<T>(home: string, work: () => Promise<T>): Promise<T> {
  const unlock = await lock(home, {
    lockfilePath: join(home, "postgres.lock"),
    stale: ABANDONED_LOCK_MS,
    retries: { retries: (START_SECONDS * 1000) / LOCK_RETRY_MS, factor: 1, minTimeout: LOCK_RETRY_MS },
    onCompromised: (error) => log.warn({ err: error }, "lost the lock on the embedded Postgres"),
  }).catch((error: unknown) => {
    throw new Refusal("CONFLICT", `The Postgres in ${home} could not be locked: ${messageOf(error)}.`);
  });
  try {
    return await work();
  } finally {
    await unlock().catch(() => undefined); // it was lost, which has been logged
  }
}

class Cluster {
  readonly #data: string;
  readonly #passwordFile: string;
  readonly #pidFile: string;
  readonly #portFile: string;
  readonly #logFile: string;
  #keptPort?: number;

  constructor(
    folder: string,
    private readonly programs: PostgresPrograms,
  ) {
    this.#data = join(folder, "data");
    this.#passwordFile = join(folder, "password");
    this.#pidFile = join(this.#data, "postmaster.pid");
    this.#portFile = join(folder, "port");
    this.#logFile = join(folder, "postgres.log");
  }

  async initialise(): Promise<void> {
    if (existsSync(this.#data)) return this.#checkVersion();
    writeFileSync(this.#passwordFile, randomBytes(PASSWORD_BYTES).toString("hex"), { mode: 0o600 });
    this.programs.share(this.#passwordFile);
    // Renamed once whole, so an interrupted first start leaves nothing that looks like a database.
    const partial = `${this.#data}.partial`;
    rmSync(partial, { recursive: true, force: true });
    await this.programs.run("initdb", [
      ...["--pgdata", partial],
      ...["--username", USER],
      ...["--pwfile", this.#passwordFile],
      ...["--auth", "scram-sha-256"],
      ...["--encoding", "UTF8"],
      ...["--locale", process.platform === "linux" ? "C.UTF-8" : "C"],
    ]);
    renameSync(partial, this.#data);
  }

  url(): string {
    const password = readFileSync(this.#passwordFile, "utf8");
    return `postgresql://${USER}:${password}@127.0.0.1:${this.#port()}/postgres`;
  }

  /** The processes that use this Postgres hold its URL, so until the last has stopped it, it starts on the same port. */
  keepPort(): void {
    this.#keptPort ??= Number(this.#port());
    writeFileSync(this.#portFile, this.#port());
  }

  #port(): string {
    return readFileSync(this.#pidFile, "utf8").split("\n")[LINE_OF_PORT].trim();
  }

  async connect(): Promise<pg.Client> {
    const client = new pg.Client({ connectionString: this.url(), connectionTimeoutMillis: CONNECT_TIMEOUT_MS });
    // This connection only holds the lock; those that do the work report their own failures.
    client.on("error", () => undefined);
    await client.connect();
    return client;
  }

  async start(): Promise<void> {
    const kept = existsSync(this.#portFile) ? Number(readFileSync(this.#portFile, "utf8")) : ANY_PORT;
    const port = this.#keptPort ?? (await freePort(kept).catch(() => freePort(ANY_PORT)));
    const options = `-p ${port} -c listen_addresses=127.0.0.1 -c unix_socket_directories= -c shared_buffers=256MB`;
    try {
      await this.programs.run("pg_ctl", [
        "start",
        ...["-D", this.#data],
        ...["-l", this.#logFile],
        ...["-t", `${START_SECONDS}`],
        ...["-o", options],
      ]);
    } catch {
      const lastLines = readFileSync(this.#logFile, "utf8").trim().split("\n").slice(-SHOWN_LOG_LINES).join("\n");
      throw new Refusal("INVALID", `The embedded Postgres did not start. From ${this.#logFile}:\n${lastLines}`);
    }
  }

  /** Postgres opens only the data of its own major version. */
  #checkVersion(): void {
    const stored = readFileSync(join(this.#data, "PG_VERSION"), "utf8").trim();
    if (stored === this.programs.majorVersion) return;
    throw new Refusal(
      "INVALID",
      `The data in ${this.#data} is from Postgres ${stored}, and the embedded one is ${this.programs.majorVersion}. ` +
        'See "A new major version of the embedded Postgres" in the manual\'s page on deployment.',
    );
  }

  async stop(): Promise<void> {
    await this.programs.run("pg_ctl", ["stop", "-D", this.#data, "-m", "fast"]);
    rmSync(this.#portFile, { force: true });
  }
}

/** Fails if the wanted port is taken. */
async function freePort(wanted: number): Promise<number> {
  const probe = createServer().listen(wanted, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  return port;
}
