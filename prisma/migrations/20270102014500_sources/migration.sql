ALTER TABLE "entities" ADD COLUMN "last_row" JSONB;

CREATE TABLE "sources" (
    "id" SERIAL NOT NULL,
    "graph_id" INTEGER NOT NULL,
    "name" TEXT NOT NULL,
    "choices" JSONB NOT NULL,

    CONSTRAINT "sources_pkey" PRIMARY KEY ("id")
);

CREATE UNIQUE INDEX "sources_graph_id_name_key" ON "sources"("graph_id", "name");

ALTER TABLE "sources" ADD CONSTRAINT "sources_graph_id_fkey" FOREIGN KEY ("graph_id") REFERENCES "graphs"("id") ON DELETE CASCADE ON UPDATE CASCADE;

CALL keep_history('sources', 'ARRAY[NULL::integer]');

-- A long name and a long key do not fit in one B-tree entry.
DROP INDEX "source_concepts_graph_id_source_key_key";
CREATE UNIQUE INDEX source_concepts_once ON source_concepts (graph_id, key, md5(source));
