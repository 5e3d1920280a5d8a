import type { ReactNode } from "react";
import { reasonOf } from "../api/failures";
import { ignoringDoubleClick } from "../ui/clicks";
import { counted } from "../ui/format";
import { Failure } from "../ui/states";
import { dismissFailure, type Line } from "./line";

/** Whether the server has all the decisions, in a few words. */
export function savingText({ unsaved, failures, sent }: Line): string {
  if (unsaved > 0) return `Saving ${counted(unsaved, "decision")}…`;
  if (failures.length > 0) return `${counted(failures.length, "decision")} failed`;
  return sent.at(-1)?.changeId ? "All decisions are saved" : "";
}

/** Each decision that failed, and what came of the last step. */
export function LineStatus({ line: { failures, report } }: { line: Line }): ReactNode {
  return (
    <>
      <div className="stack failures">
        {failures.map(({ key, words, error, retry, skip }) => (
          <Failure key={key} error={error} retry={retry} lead={`There is a problem with ${words}.`}>
            {skip && reasonOf(error) === "refused" ? (
              <button onClick={skip}>Let it stand</button>
            ) : (
              <button onClick={ignoringDoubleClick(() => dismissFailure(key))}>Dismiss</button>
            )}
          </Failure>
        ))}
      </div>
      {report && (
        <p role="status" className={report.isMixed ? "notice" : "success"}>
          {report.text}
        </p>
      )}
    </>
  );
}
