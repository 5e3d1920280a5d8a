import type { ReactNode } from "react";
import type { VersionFragment } from "../api/generated/graphql";
import { counted, percent } from "../ui/format";
import type { Figure } from "./kinds";

/** The figures of the version in use, each with what it means. */
export function Figures({ figures, version }: { figures: Figure[]; version: VersionFragment }): ReactNode {
  const { examples } = version.validation;
  return (
    <>
      <dl className="explained">
        {figures.map(({ name, term, meaning, read }) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>
              <b>{read(version)}</b>
              <small>
                {meaning} {term && `It is also called ${term}.`}
              </small>
            </dd>
          </div>
        ))}
      </dl>
      {examples != null && (
        <p className="muted">
          This was measured on {counted(examples, "example")} kept out of its training. The fewer they are, the rougher
          the figures.
        </p>
      )}
    </>
  );
}

/** Below this, a suggestion is more likely wrong than right, so nobody would approve in bulk from there. */
const LOWEST_SHOWN_THRESHOLD = 0.5;

/** What a bulk approval can expect. */
export function Thresholds({ version, subjects }: { version: VersionFragment; subjects: string }): ReactNode {
  const thresholds = version.thresholds.filter(({ threshold }) => threshold >= LOWEST_SHOWN_THRESHOLD);
  if (thresholds.length === 0) return null;
  return (
    <div>
      <h3>Approving in bulk</h3>
      <p className="muted">A higher bar approves fewer {subjects.toLowerCase()}, and more of those are right.</p>
      <table>
        <thead>
          <tr>
            <th>From a confidence of</th>
            <th>{subjects} approved</th>
            <th>Of those, right</th>
          </tr>
        </thead>
        <tbody>
          {thresholds.map(({ threshold, coverage, precision }) => (
            <tr key={threshold}>
              <th scope="row">{percent(threshold)}</th>
              <td>{percent(coverage)}</td>
              <td>{percent(precision)}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
