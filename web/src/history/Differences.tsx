import type { ReactNode } from "react";
import type { DifferenceFragment } from "../api/generated/graphql";

/** The fields of one thing that differ, before and after. */
export function Differences({ title, differences }: { title: string; differences: DifferenceFragment[] }): ReactNode {
  return (
    <table className="differences" aria-label={title}>
      <thead>
        <tr>
          <th>Field</th>
          <th>Before</th>
          <th>After</th>
        </tr>
      </thead>
      <tbody>
        {differences.map(({ name, language, before, after }, index) => (
          <tr key={index}>
            <th scope="row">
              {name} {language && <span className="badge">{language}</span>}
            </th>
            <Values values={before} others={after} Mark="del" />
            <Values values={after} others={before} Mark="ins" />
          </tr>
        ))}
      </tbody>
    </table>
  );
}

/** One side of a difference. What the other side lacks is marked. */
function Values({ values, others, Mark }: { values: string[]; others: string[]; Mark: "del" | "ins" }): ReactNode {
  return (
    <td>
      {values.length === 0 && <span className="muted">none</span>}
      {values.map((value, index) => (
        <p key={index}>{others.includes(value) ? value : <Mark>{value}</Mark>}</p>
      ))}
    </td>
  );
}
