import type { Credit } from "../common/credit.js";
import type { Notifications } from "../db/notifications.js";
import type { ReadPool } from "../db/read-pool.js";
import type { Snapshots } from "../graph/reading/snapshots.js";
import type { ChatServer } from "../llm/chat-server.js";
import type { Consultation } from "../llm/consultation.js";
import type { ModelServices } from "../models/training.js";
import type { GraphStates } from "../publishing/graph-states.js";
import type { Reports } from "../publishing/reports.js";
import type { SuggestionIds } from "./suggestion-ids.js";

export interface Services extends ModelServices {
  readPool: ReadPool;
  graphStates: GraphStates;
  snapshots: Snapshots;
  reports: Reports;
  webhooks: { allowsPrivate: boolean };
  notifications: Notifications;
  suggestionIds: SuggestionIds;
  chatServer?: ChatServer;
}

/** The services, as one request or job uses them. */
export interface Caller extends Services, Credit {
  /** Aborts when nobody waits for the answer any more. */
  signal: AbortSignal;
  /** Set in a job that may use the language model. */
  llm?: Consultation;
}
