import type { Queryable } from "./database.js";

/** The deployment's value of a setting. The first caller's `initial` becomes that value. */
export async function sharedSetting(db: Queryable, name: string, initial: string): Promise<string> {
  await db.setting.createMany({ data: { name, value: initial }, skipDuplicates: true });
  return (await db.setting.findUniqueOrThrow({ where: { name } })).value;
}
