import type { RequestHandler } from "express";
import { collectDefaultMetrics, Gauge, Histogram, Registry } from "prom-client";
import { log } from "../common/log.js";
import { QUEUES } from "../jobs/jobs.js";
import type { Services } from "../suggestions/services.js";

/** What a process reports to Prometheus. */
export class Metrics {
  readonly #registry = new Registry();
  readonly #requests = new Histogram({
    name: "taxograft_http_request_seconds",
    help: "The time to answer an HTTP request",
    labelNames: ["route", "status"],
    buckets: [0.005, 0.025, 0.1, 0.5, 2.5, 10],
    registers: [this.#registry],
  });

  /** Times each request, and logs it at the level `debug`. */
  readonly observe: RequestHandler = (request, response, next) => {
    const stop = this.#requests.startTimer();
    response.on("finish", () => {
      // The route's pattern, because the path would make a label of every graph and typo.
      const route = (request.route as { path: string } | undefined)?.path ?? "other";
      const seconds = stop({ route, status: response.statusCode });
      log.debug({ method: request.method, route, status: response.statusCode, seconds }, "request");
    });
    next();
  };

  readonly expose: RequestHandler = async (_request, response) => {
    response.set("content-type", this.#registry.contentType).send(await this.#registry.metrics());
  };

  watch({ db, models, snapshots }: Services): void {
    collectDefaultMetrics({ register: this.#registry });
    this.gauge("model_calls", "Model calls running or waiting in this process", () => models.waiting);
    this.gauge("taxonomy_bytes", "The estimated size of the taxonomies in memory", () => snapshots.bytes);
    new Gauge({
      name: "taxograft_jobs",
      help: "The jobs of the whole deployment",
      labelNames: ["kind", "status"],
      registers: [this.#registry],
      async collect() {
        // The other figures are most wanted while the database is away.
        const groups = await db.job.groupBy({ by: ["kind", "status"], _count: true }).catch(() => undefined);
        this.reset();
        if (!groups) return;
        for (const kind of Object.keys(QUEUES))
          for (const status of ["QUEUED", "RUNNING"]) this.set({ kind, status }, 0);
        for (const { kind, status, _count } of groups) this.set({ kind, status }, _count);
      },
    });
  }

  gauge(name: string, help: string, read: () => number): void {
    new Gauge({
      name: `taxograft_${name}`,
      help,
      registers: [this.#registry],
      collect() {
        this.set(read());
      },
    });
  }
}
