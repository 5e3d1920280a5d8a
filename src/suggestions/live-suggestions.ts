// A pending suggestion that edits have overtaken is left out as the queue is read, and is not deleted. So no kind of edit
// has to know of the queue, and undoing the edit brings the suggestion back.
import { sql } from "../db/database.js";
import { byKind } from "./kinds/registry.js";
import { CORRECTED_SUGGESTIONS } from "./measuring/confidences.js";

/** SQL for whether the row `item` has been decided, or still can be. */
export const IS_LIVE = sql`(item.status <> 'PENDING' OR ${byKind(({ stillApplies }) => stillApplies)})`;

/** SQL for whether the row `item` tells of no other graph, so that a key for its own graph alone may see it. */
export const IS_WITHIN_GRAPH = byKind((handler) => (handler.otherGraph ? sql`false` : sql`true`));

/** The suggestions that people are shown. */
export const LIVE_SUGGESTIONS = sql`(SELECT * FROM ${CORRECTED_SUGGESTIONS} AS item WHERE ${IS_LIVE})`;
