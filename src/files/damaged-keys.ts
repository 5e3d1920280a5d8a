// A spreadsheet takes a key such as an EAN for a number: it drops the zeros in front, or writes 4.00123E+12.
import { groupBy } from "../common/collections.js";
import { quoted } from "../common/refusal.js";
import { counted } from "../common/text.js";
import type { EntityRecord, Warnings } from "../formats/records.js";
import type { Writer } from "../graph/write.js";
import { mapInTurns } from "../processes/turns.js";

const withoutZeros = (key: string): string => key.replace(/^0+/, "");
const ADVICE = "Export the file again, and keep that column as text if you open it in a spreadsheet.";

function roundsTo(key: string, rounded: string): boolean {
  const number = Number(rounded.replace(",", "."));
  const decimals = Math.min(rounded.replace(/E.*/i, "").slice(2).length, 20);
  return Number(Number(key).toExponential(decimals)) === number;
}

/** Gives a row the stored key that its own is a damaged form of, if the entity has the row's name too. */
export async function withKeysRestored(
  { tx, graph }: Writer,
  records: readonly EntityRecord[],
  warnings: Warnings,
): Promise<readonly EntityRecord[]> {
  const keptZeros = records.some(({ key }) => key?.startsWith("0"));
  const isSuspect = ({ key = "", roundedKey }: EntityRecord): boolean =>
    roundedKey !== undefined || (!keptZeros && /^\d+$/.test(key));
  if (!records.some(isSuspect)) return records;
  const stored = await tx.$queryRaw<{ key: string; name: string }[]>`
    SELECT key, name FROM entities WHERE graph_id = ${graph.id} AND key ~ '^[0-9]+$'`;
  const byName = groupBy(stored, ({ name }) => name);
  const byNumber = groupBy(stored, ({ key }) => withoutZeros(key));
  const taken = new Set(records.map(({ key }) => key));

  const restored: EntityRecord[] = [];
  const keyless: EntityRecord[] = [];
  const mended = await mapInTurns(records, (record) => {
    if (!isSuspect(record)) return record;
    const { key = "", roundedKey, name } = record;
    const candidates = roundedKey
      ? byName.get(name ?? "")?.filter((entity) => roundsTo(entity.key, roundedKey))
      : byNumber.get(key)?.filter((entity) => entity.key === key || !name || entity.name === name);
    if (candidates?.length !== 1 || taken.has(candidates[0].key)) {
      if (roundedKey) keyless.push(record);
      return record;
    }
    taken.add(candidates[0].key);
    restored.push(record);
    return { ...record, key: candidates[0].key };
  });

  const warn = (rows: EntityRecord[], outcome: string): void => {
    if (rows.length === 0) return;
    const [{ line, key, roundedKey }] = rows;
    const problem = `A spreadsheet such as Excel has damaged ${counted(rows.length, "key")}, as in ${quoted(roundedKey ?? key ?? "")}.`;
    warnings.flaw(line, problem, `${outcome} ${ADVICE}`);
  };
  warn(restored, "Those rows update the entities that have the whole keys.");
  warn(keyless, "Those rows are imported without keys.");
  return mended;
}
