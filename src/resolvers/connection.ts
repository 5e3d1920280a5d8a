import type { Listing, Page, PageRequest } from "../db/listing.js";
import type { PageInfo } from "../schema/common.js";
import type { Context } from "./context.js";

interface Edge<Row> {
  node: Row;
  cursor: string;
}

/** A Relay connection. Its fields are getters, so rows and counts are read only if asked for. */
export class Connection<Row> {
  #page: Promise<Page<Row>> | undefined;

  constructor(
    private readonly context: Context,
    private readonly listing: Listing<Row>,
    private readonly ownerId: number,
    private readonly request: PageRequest,
    private readonly edgeOf = (node: Row, cursor: string): Edge<Row> => ({ node, cursor }),
  ) {}

  get edges(): Promise<Edge<Row>[]> {
    return this.#read().then(({ rows, cursorOf }) => rows.map((node) => this.edgeOf(node, cursorOf(node))));
  }

  get nodes(): Promise<Row[]> {
    return this.#read().then(({ rows }) => rows);
  }

  get pageInfo(): Promise<PageInfo> {
    return this.#read().then(({ rows, hasNextPage, cursorOf }) => {
      const [startCursor, endCursor] = [rows.at(0), rows.at(-1)].map((row) => row && cursorOf(row));
      return { hasNextPage, hasPreviousPage: Boolean(this.request.after), startCursor, endCursor };
    });
  }

  get totalCount(): Promise<number> {
    return this.context.load.count(this.listing, this.ownerId);
  }

  #read(): Promise<Page<Row>> {
    return (this.#page ??= this.context.load.page(this.listing, this.ownerId, this.request));
  }
}

/** Not a promise if the language is known, which spares a tree some hundreds of them. */
export type SortedConnection<Row> = Connection<Row> | Promise<Connection<Row>>;

/** A list that belongs to something in a graph, and is sorted in that graph's language. */
export function sortedConnection<Row, Request extends PageRequest>(
  context: Context,
  listing: (language: string, request: Request) => Listing<Row>,
  owner: { id: number; graphId: number },
  request: Request,
): SortedConnection<Row> {
  const sorted = (language: string): Connection<Row> =>
    new Connection(context, listing(language, request), owner.id, request);
  const language = context.load.language(owner.graphId);
  return typeof language === "string" ? sorted(language) : language.then(sorted);
}
