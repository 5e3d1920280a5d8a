/** How many rows there are of each kind that occurs, in the order of `kinds`. */
export function tally<Kind>(rows: readonly { kind: Kind }[], kinds: readonly Kind[]): { kind: Kind; count: number }[] {
  return kinds.map((kind) => ({ kind, count: ofKind(rows, kind).length })).filter(({ count }) => count > 0);
}

/** All of them, if no kind is given. */
export function ofKind<Row extends { kind: unknown }>(rows: readonly Row[], kind?: Row["kind"] | null): readonly Row[] {
  return kind ? rows.filter((row) => row.kind === kind) : rows;
}
