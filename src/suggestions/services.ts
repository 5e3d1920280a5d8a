import type { Notifications } from "../db/notifications.js";
import type { ModelServices } from "../models/training.js";
import type { SuggestionIds } from "./suggestion-ids.js";

export interface Services extends ModelServices {
  notifications: Notifications;
  suggestionIds: SuggestionIds;
}

/** The services, as one request or job uses them. */
export interface Caller extends Services {
  actor: string | null;
  /** Aborts when nobody waits for the answer any more. */
  signal: AbortSignal;
}
