import type { Services } from "../suggestions/services.js";
import type { Config } from "./config.js";
import type { Gate } from "./gate.js";
import type { Metrics } from "./metrics.js";
import type { Teardown } from "./teardown.js";

/** What each transport of a server is given. */
export interface Site {
  config: Config;
  services: Services;
  gate: Gate;
  metrics: Metrics;
  teardown: Teardown;
}
