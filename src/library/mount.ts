import type { Server } from "node:http";
import type { Router } from "express";

export interface TaxograftOptions {
  /** By the names of their environment variables, over which they take precedence. */
  settings?: Record<string, string | undefined>;
  /** Whether this process takes jobs, such as imports and training. Default: true. */
  worker?: boolean;
}

export interface Taxograft {
  /** Answers `/graphql` and the routes for files under `/graphs`, below wherever it is mounted. */
  router: Router;
  /** Answers subscriptions at the whole path given, such as `/taxonomy/graphql`. */
  acceptSockets(server: Server, path: string): void;
  /** Ends its sockets, jobs and connections. The HTTP server stays the caller's to close. */
  close(): Promise<void>;
}

/** Opens the database, and gives the API for an Express application to mount. */
export async function openTaxograft({ settings, worker = true }: TaxograftOptions = {}): Promise<Taxograft> {
  // Loaded here, so that a program that only calls the methods loads no database client.
  const { mountApi } = await import("../server/mounted.js");
  return mountApi({ ...process.env, ...settings }, worker);
}
