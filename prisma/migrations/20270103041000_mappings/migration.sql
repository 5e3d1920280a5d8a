ALTER TABLE "graphs" ADD COLUMN "base_iri" TEXT;

ALTER TABLE "concepts" ADD COLUMN "mappings" JSONB;

CREATE INDEX mapped_concepts ON concepts (graph_id) WHERE mappings IS NOT NULL;
