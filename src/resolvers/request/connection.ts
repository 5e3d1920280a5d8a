import { andThen, type Eventually } from "../../common/eventually.js";
import type { Page, PagedList, PageRequest } from "../../common/paging.js";
import type { Listing } from "../../db/listing.js";
import type { PageInfo } from "../../schema/common.js";
import type { Context } from "./context.js";
import type { InGraph } from "./loaders.js";

interface Edge<Row> {
  node: Row;
  cursor: string;
}

/** A Relay connection. Its fields are getters, so rows and counts are read only if asked for. */
export class Connection<Row> {
  #page: Eventually<Page<Row>> | undefined;

  constructor(
    private readonly list: PagedList<Row>,
    private readonly request: PageRequest,
    private readonly edgeOf: (node: Row, cursor: string) => Edge<Row> = plainEdge,
  ) {}

  get edges(): Eventually<Edge<Row>[]> {
    return andThen(this.#read(), ({ rows, cursorOf }) => rows.map((node) => this.edgeOf(node, cursorOf(node))));
  }

  get nodes(): Eventually<Row[]> {
    return andThen(this.#read(), ({ rows }) => rows);
  }

  get pageInfo(): Eventually<PageInfo> {
    return andThen(this.#read(), ({ rows, hasNextPage, cursorOf }) => {
      const first = rows.at(0);
      const last = rows.at(-1);
      const startCursor = first && cursorOf(first);
      const endCursor = last && cursorOf(last);
      return { hasNextPage, hasPreviousPage: Boolean(this.request.after), startCursor, endCursor };
    });
  }

  get totalCount(): Eventually<number> {
    return this.list.count();
  }

  #read(): Eventually<Page<Row>> {
    return (this.#page ??= this.list.page(this.request));
  }
}

function plainEdge<Row>(node: Row, cursor: string): Edge<Row> {
  return { node, cursor };
}

/** The owner's id for a list that belongs to nothing, such as that of all graphs. */
export const NO_OWNER = 0;

/** A list in the database, as it is now. */
export function storedConnection<Row>(
  { load }: Context,
  listing: Listing<Row>,
  ownerId: number,
  request: PageRequest,
): Connection<Row> {
  return new Connection(load.reads().list(listing, ownerId), request);
}

/** A list in the database that belongs to something in a draft or a release, and is sorted in its language. */
export async function sortedConnection<Row>(
  { load }: Context,
  listing: (language: string) => Listing<Row>,
  owner: InGraph & { id: number },
  request: PageRequest,
): Promise<Connection<Row>> {
  return new Connection(load.reads(owner).list(listing(await load.language(owner)), owner.id), request);
}
