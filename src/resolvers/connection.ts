import type { Listing, Page, PageRequest } from "../db/listing.js";
import type { Context } from "./context.js";

/** A Relay connection. GraphQL calls the methods that a query selects, so rows and counts are read only if asked for. */
export class Connection<Row> {
  #page: Promise<Page<Row>> | undefined;

  constructor(
    private readonly context: Context,
    private readonly listing: Listing<Row>,
    private readonly ownerId: number,
    private readonly request: PageRequest,
  ) {}

  async edges(): Promise<Page<Row>["edges"]> {
    return (await this.#read()).edges;
  }

  async nodes(): Promise<Row[]> {
    return (await this.#read()).edges.map((edge) => edge.node);
  }

  async pageInfo(): Promise<object> {
    const { edges, hasNextPage } = await this.#read();
    const hasPreviousPage = Boolean(this.request.after);
    return { hasNextPage, hasPreviousPage, startCursor: edges.at(0)?.cursor, endCursor: edges.at(-1)?.cursor };
  }

  totalCount(): Promise<number> {
    return this.context.load.count(this.listing, this.ownerId);
  }

  #read(): Promise<Page<Row>> {
    return (this.#page ??= this.context.load.page(this.listing, this.ownerId, this.request));
  }
}

/** A list that belongs to something in a graph, and is sorted in that graph's language. */
export async function sortedConnection<Row>(
  context: Context,
  listing: (language: string) => Listing<Row>,
  owner: { id: number; graphId: number },
  request: PageRequest,
): Promise<Connection<Row>> {
  return new Connection(context, listing(await context.load.language(owner.graphId)), owner.id, request);
}
