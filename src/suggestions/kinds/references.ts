// SQL about what the proposal of the row `item` refers to. A proposal that lacks the field passes each test.
import { raw, ROW_BY_ROW, type Sql, sql } from "../../db/database.js";

export function proposedId(field: string): Sql {
  return raw(`(item.proposal ->> '${field}')::int`);
}

function isFoundIn(table: string, field: string, condition: Sql): Sql {
  const id = proposedId(field);
  return sql`(${id} IS NULL OR EXISTS (SELECT FROM ${raw(table)} WHERE id = ${id} AND ${condition} ${ROW_BY_ROW}))`;
}

export function conceptInUse(field: string): Sql {
  return isFoundIn("concepts", field, sql`NOT deprecated`);
}

export const ENTITY_EXISTS = isFoundIn("entities", "entityId", sql`true`);
