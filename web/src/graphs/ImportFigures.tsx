import type { ReactNode } from "react";
import type { TrialPreviewFragment } from "../api/generated/graphql";

interface Report {
  created: number;
  updated: number;
  unchanged: number;
  removed: number;
  waiting?: number | null;
  warnings: { line?: number | null; message: string }[];
}

export function ImportFigures({
  report,
  preview,
}: {
  report: Report;
  preview?: TrialPreviewFragment | null;
}): ReactNode {
  const counts = {
    new: report.created,
    ...(preview
      ? { changed: preview.changed.count, moved: preview.moved.count, removed: preview.removed.count }
      : { updated: report.updated, ...(report.removed > 0 && { removed: report.removed }) }),
    unchanged: report.unchanged,
    ...(report.waiting ? { "waiting for a mapping": report.waiting } : {}),
    [report.warnings.length === 1 ? "warning" : "warnings"]: report.warnings.length,
  };
  return (
    <dl className="figures">
      {Object.entries(counts).map(([name, count]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{count.toLocaleString()}</dd>
        </div>
      ))}
    </dl>
  );
}

export function ImportWarnings({ warnings }: Pick<Report, "warnings">): ReactNode {
  if (warnings.length === 0) return null;
  return (
    <ul className="warnings" tabIndex={0} aria-label="Warnings">
      {warnings.map(({ line, message }, index) => (
        <li key={index}>
          {line ? <b>Line {line}: </b> : null}
          {message}
        </li>
      ))}
    </ul>
  );
}
