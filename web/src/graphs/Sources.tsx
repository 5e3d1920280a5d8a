// The sources that a graph has, so that the next version of one is not imported as a plain file by mistake.
import type { ReactNode } from "react";
import { SourcesDocument } from "../api/generated/graphql";
import { useGraphKey } from "../api/routes";
import { useLiveQuery } from "../api/useLiveQuery";
import { counted } from "../ui/format";
import { QueryFailure } from "../ui/states";

interface SourceListProps {
  chosen: string;
  /** Empty for none. */
  onChoose: (source: string) => void;
}

export function SourceList({ chosen, onChoose }: SourceListProps): ReactNode {
  const query = useLiveQuery(SourcesDocument, { graph: useGraphKey() });
  const sources = query.data?.graph?.sources ?? [];
  if (sources.length === 0) return <QueryFailure of={query} />;
  return (
    <div className="row kinds sources">
      <span className="muted">The file is the next version of</span>
      {sources.map(({ name, conceptCount }) => (
        <button key={name} aria-pressed={name === chosen} onClick={() => onChoose(name === chosen ? "" : name)}>
          {name} <span className="badge">{counted(conceptCount, "concept")}</span>
        </button>
      ))}
    </div>
  );
}

interface LikelySourceProps {
  likely: string;
  chosen: string;
  onAccept: () => void;
  onDecline: () => void;
}

/** It asks, since an export that was edited by hand has the same concepts, and is no version of the source. */
export function LikelySource({ likely, chosen, onAccept, onDecline }: LikelySourceProps): ReactNode {
  return (
    <div className="notice stack sources">
      <p role="alert">
        This file has most of the concepts of the source “{likely}”. Is it the next version?{" "}
        {chosen
          ? `As “${chosen}”, it is not compared with what “${likely}” had before.`
          : "A plain import overwrites what was edited here, and a merge keeps it."}
      </p>
      <div className="row">
        <button className="primary" onClick={onAccept}>
          Yes, merge it as “{likely}”
        </button>
        <button onClick={onDecline}>{chosen ? `No, it is from “${chosen}”` : "No, it is a plain import"}</button>
      </div>
    </div>
  );
}
