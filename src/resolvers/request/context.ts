import type { Principal } from "../../access/permissions.js";
import type { Credit } from "../../common/credit.js";
import type { Caller, Services } from "../../suggestions/services.js";
import { Loaders } from "./loaders.js";

/** A client that has been let in. */
export interface Visitor extends Credit {
  principal: Principal;
}

/** A tree is priced by what it returns, out of what the rest of its operation leaves of the limit on cost. */
export interface Budget {
  left: number;
  pricePerTreeEntry: number;
}

export interface Context extends Caller, Visitor {
  load: Loaders;
  /** Those that the client accepts, best first. They serve where a field is given no `language`. */
  languages: readonly string[];
  budget?: Budget;
  /** For how many seconds a cache may serve the answer. Each field that can change lowers it. */
  maxAge: number;
}

/** Rows hold more than a query asks for, so a request may read more than it may answer. */
const READ_PER_ANSWER_BYTE = 2;

export function createContext(services: Services, visitor: Visitor, signal: AbortSignal, answerBytes: number): Context {
  const load = new Loaders(services, READ_PER_ANSWER_BYTE * answerBytes);
  return { ...services, ...visitor, signal, load, languages: [], maxAge: Infinity };
}

/** In seconds. A release never changes, but it can be withdrawn, and so can the public's access to it. */
export const MAX_AGE = { namedRelease: 86_400, publishedRelease: 60, draft: 0 };

export function limitCaching(context: Context, to: keyof typeof MAX_AGE): void {
  context.maxAge = Math.min(context.maxAge, MAX_AGE[to]);
}
