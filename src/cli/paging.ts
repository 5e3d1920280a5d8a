// Lists that a command shows one page of.
import { counted } from "../common/text.js";
import type { PageInfoFragment } from "./generated/graphql.js";

export interface PageFlags {
  limit: number;
  after?: string;
}

interface Page {
  totalCount: number;
  nodes: unknown[];
  pageInfo: PageInfoFragment;
}

export function footerOf({ nodes, totalCount, pageInfo }: Page, noun: string): string {
  const more = pageInfo.hasNextPage && pageInfo.endCursor ? ` For more, add --after ${pageInfo.endCursor}` : "";
  return `Showing ${nodes.length} of ${counted(totalCount, noun)}.${more}`;
}
