import type { ReactNode } from "react";

interface KindFilterProps<Kind extends string> {
  counts: { kind: Kind; count: number }[];
  names: Record<Kind, string>;
  /** Null for all kinds. */
  chosen: Kind | null;
  onChoose: (kind: Kind | null) => void;
}

/** How many there are of each kind, as buttons that keep a list to one of them. */
export function KindFilter<Kind extends string>({ counts, names, chosen, onChoose }: KindFilterProps<Kind>): ReactNode {
  const total = counts.reduce((sum, { count }) => sum + count, 0);
  // The chosen kind keeps its button when the last of it has gone.
  const emptied = chosen && !counts.some(({ kind }) => kind === chosen) ? [{ kind: chosen, count: 0 }] : [];
  const buttons = [{ kind: null, count: total }, ...counts, ...emptied];
  return (
    <div className="row kinds" role="group" aria-label="Kinds">
      {buttons.map(({ kind, count }) => (
        <button key={kind ?? ""} aria-pressed={kind === chosen} onClick={() => onChoose(kind)}>
          {kind ? names[kind] : "All"} <span className="badge">{count.toLocaleString()}</span>
        </button>
      ))}
    </div>
  );
}

/** The kind that a URL asks for, if there is such a kind. */
export function kindAmong<Kind extends string>(names: Record<Kind, string>, asked: string | null): Kind | null {
  return asked !== null && Object.hasOwn(names, asked) ? (asked as Kind) : null;
}
