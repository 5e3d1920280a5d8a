// Lists that a command shows one page of.
import { counted } from "../common/text.js";

export interface PageFlags {
  limit: number;
  after?: string;
}

export interface Page<Node> {
  totalCount: number;
  nodes: Node[];
  pageInfo: { hasNextPage: boolean; endCursor: string | null };
}

/** The fields of a `Page`, but for its nodes. */
export const PAGE_FIELDS = "totalCount pageInfo { hasNextPage endCursor }";

export function footerOf({ nodes, totalCount, pageInfo }: Page<unknown>, noun: string): string {
  const more = pageInfo.hasNextPage && pageInfo.endCursor ? ` For more, add --after ${pageInfo.endCursor}` : "";
  return `Showing ${nodes.length} of ${counted(totalCount, noun)}.${more}`;
}
