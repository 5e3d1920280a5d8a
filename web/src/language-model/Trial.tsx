import type { ReactNode } from "react";
import type { JudgedWork, JudgeTrialFragment } from "../api/generated/graphql";
import { counted } from "../ui/format";

const WORK_TITLES: Record<JudgedWork, string> = {
  PLACE: "Placing terms",
  FILE: "Filing items",
  AUDIT: "Auditing edges",
  NEST: "Nesting terms",
};

/** How the language model did at one kind of work, and the weights that this has earned it. */
export function Trial({
  work,
  questions,
  answered,
  right,
  localRight,
  decisions,
  bySureness,
}: JudgeTrialFragment): ReactNode {
  const title = WORK_TITLES[work];
  if (questions + decisions === 0) return <p className="muted">{title}: the graph has nothing to try it on.</p>;
  return (
    <div>
      <h3>{title}</h3>
      <p>
        It answered {answered} of {counted(questions, "question")}. Of those it got {right} right, and the local model{" "}
        {localRight}.
        {decisions > 0 && ` The table also counts ${counted(decisions, "decision")} on its earlier answers.`}
        {bySureness.every(({ weight }) => weight === 0) &&
          " It has earned no weight, so it is not asked for this work."}
      </p>
      <table aria-label={title}>
        <thead>
          <tr>
            {["Its sureness", "Answers", "Right", "Weight"].map((name) => (
              <th key={name}>{name}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {bySureness.map((row) => (
            <tr key={row.sureness}>
              <td>{row.sureness.toLowerCase()}</td>
              <td>{row.count}</td>
              <td>{row.right}</td>
              <td>{row.weight.toFixed(2)}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
