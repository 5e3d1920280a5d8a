import type { ReactNode } from "react";
import { percent } from "./format";

export function Confidence({ value }: { value: number }): ReactNode {
  return (
    <span className="confidence">
      <span className="bar">
        <span style={{ width: percent(value) }} />
      </span>
      {percent(value)}
    </span>
  );
}
