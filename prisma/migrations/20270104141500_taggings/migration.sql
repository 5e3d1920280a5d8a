ALTER TYPE "attribute_holder" ADD VALUE 'DOCUMENT';

ALTER TABLE "documents" ADD COLUMN "attributes" JSONB,
ADD COLUMN "last_row" JSONB;

CREATE TABLE "taggings" (
    "id" SERIAL NOT NULL,
    "graph_id" INTEGER NOT NULL,
    "document_id" INTEGER NOT NULL,
    "concept_id" INTEGER NOT NULL,
    "origin" "edge_origin" NOT NULL,
    "model_id" INTEGER,

    CONSTRAINT "taggings_pkey" PRIMARY KEY ("id")
);

CREATE INDEX "taggings_concept_id_idx" ON "taggings"("concept_id");
CREATE INDEX "taggings_graph_id_idx" ON "taggings"("graph_id");
CREATE UNIQUE INDEX "taggings_document_id_concept_id_key" ON "taggings"("document_id", "concept_id");

ALTER TABLE "taggings" ADD CONSTRAINT "taggings_graph_id_fkey" FOREIGN KEY ("graph_id") REFERENCES "graphs"("id") ON DELETE CASCADE ON UPDATE CASCADE;
ALTER TABLE "taggings" ADD CONSTRAINT "taggings_document_id_fkey" FOREIGN KEY ("document_id") REFERENCES "documents"("id") ON DELETE CASCADE ON UPDATE CASCADE;
ALTER TABLE "taggings" ADD CONSTRAINT "taggings_concept_id_fkey" FOREIGN KEY ("concept_id") REFERENCES "concepts"("id") ON DELETE CASCADE ON UPDATE CASCADE;
ALTER TABLE "taggings" ADD CONSTRAINT "taggings_model_id_fkey" FOREIGN KEY ("model_id") REFERENCES "models"("id") ON DELETE SET NULL ON UPDATE CASCADE;

CALL keep_history('taggings', 'ARRAY[concept_id]');
