import Table from "cli-table3";

type Cell = string | number | null | undefined;

/** What a command found: as JSON for programs, and as text for people. */
export interface Result {
  json: unknown;
  text: string;
  /** Some of what was asked for was refused. The result is printed all the same. */
  isRefused?: boolean;
}

/** A label must not be able to move the cursor or recolour the terminal. */
export function printable(text: string): string {
  return text.replaceAll(/(?!\n)\p{Cc}/gu, "�");
}

export function table(head: string[], rows: Cell[][]): string {
  const drawn = new Table({ head, style: { head: [], border: [], compact: true } });
  const shown = (cell: Cell): string =>
    typeof cell === "number" && !Number.isInteger(cell) ? cell.toFixed(3) : printable(String(cell ?? ""));
  drawn.push(...rows.map((row) => row.map(shown)));
  return drawn.toString();
}

export function figuresTable(figures: Record<string, number | null>): string {
  return table(
    ["figure", "value"],
    Object.entries(figures).filter(([, value]) => value !== null),
  );
}
