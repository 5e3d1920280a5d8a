// What a decision says of a suggestion. Nobody looked at what was approved in bulk, so that says nothing.
import { sql } from "../../db/database.js";

/** SQL for whether a person has decided on the row `item`, or on a rival in its place. */
export const DECIDED_BY_HAND = sql`(item.status <> 'PENDING' AND NOT EXISTS (SELECT FROM changes WHERE id = item.change_id AND in_bulk))`;

/** SQL for whether the decided row `item` was right. One that was superseded, or approved for another concept or with another text, was not. */
export const WAS_RIGHT = sql`(item.status = 'APPROVED' AND (item.proposal -> 'conceptId' = item.outcome -> 'conceptId') IS NOT FALSE
  AND (item.proposal -> 'value' = item.outcome -> 'text') IS NOT FALSE)`;
