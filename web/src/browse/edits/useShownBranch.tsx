// What lies below a concept that is about to be deleted or deprecated.
import { type ReactNode, useState } from "react";
import { BranchBelowDocument } from "../../api/generated/graphql";
import { useLiveQuery } from "../../api/useLiveQuery";
import { GoAhead, MeanwhileNotice } from "../../editing/MeanwhileNotice";
import { isConflictOver, useSeen } from "../../editing/useSeen";
import { counted } from "../../ui/format";
import { namesOf } from "../../ui/concepts";
import type { Edit } from "./useEdit";

const NAMED_NEWCOMERS = 5;

export interface ShownBranch {
  /** Says how large it is. */
  hint: string;
  /** Once the branch has changed, says how, and asks for a tick. */
  notice: ReactNode;
  /** Runs the write, which the server refuses if the branch is no longer the one shown. */
  write: (send: (seenRevision: number) => Promise<unknown>) => Promise<unknown>;
}

export function useShownBranch({ opened }: Edit): ShownBranch {
  const latest = useLiveQuery(BranchBelowDocument, { graph: opened.graph.key, key: opened.key }).data?.graph;
  const { current: graph, save } = useSeen<typeof latest>(undefined, latest?.concept ? latest : undefined);
  const now = graph?.concept?.descendants;
  const [first, setFirst] = useState(now);
  if (now && !first) setFirst(now);
  // The server also knows of changes that this list does not show, such as a rename or a second parent that has gone.
  const [refusals, setRefusals] = useState(0);

  const firstIds = new Set(first?.nodes.map(({ id }) => id));
  const newcomers = now?.nodes.filter(({ id }) => !firstIds.has(id)) ?? [];
  const hasChanged = first && now && (newcomers.length > 0 || now.totalCount !== first.totalCount || refusals > 0);
  const news = [refusals, now?.totalCount, ...newcomers.map(({ id }) => id)].join();
  const size = now ? `the ${counted(now.totalCount, "concept")}` : "all";
  return {
    hint: `That is ${size} below it, except any with a parent elsewhere.`,
    notice: hasChanged && (
      <MeanwhileNotice title="The branch was changed while this was open" news={news}>
        <p>
          It now has {counted(now.totalCount, "concept")}.
          {newcomers.length > 0 && ` It has gained ${namesOf(newcomers.slice(0, NAMED_NEWCOMERS))}`}
          {newcomers.length > NAMED_NEWCOMERS && `, and ${counted(newcomers.length - NAMED_NEWCOMERS, "other")}`}
          {newcomers.length > 0 && "."}
        </p>
        <GoAhead key={news} />
      </MeanwhileNotice>
    ),
    write: (send) =>
      save(() =>
        send(hasChanged ? graph.revision : opened.graph.revision).catch((error: unknown) => {
          if (isConflictOver("seenRevision", error)) setRefusals(refusals + 1);
          throw error;
        }),
      ),
  };
}
