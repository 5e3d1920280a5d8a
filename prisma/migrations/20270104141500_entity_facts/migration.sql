ALTER TABLE "entities" ADD COLUMN "aliases" JSONB,
ADD COLUMN "folded_aliases" TEXT[],
ADD COLUMN "external_ids" JSONB,
ADD COLUMN "merged" JSONB;

CREATE INDEX entities_by_alias ON entities USING gin (folded_aliases) WHERE folded_aliases IS NOT NULL;
CREATE INDEX entities_by_external_id ON entities USING gin (external_ids) WHERE external_ids IS NOT NULL;
CREATE INDEX entities_with_merged ON entities (graph_id) WHERE merged IS NOT NULL;

-- Concepts and entities can each have a relation type of one name.
ALTER TABLE "relation_types" ADD COLUMN "holder" "attribute_holder";
DROP INDEX "relation_types_graph_id_name_key";
CREATE UNIQUE INDEX "relation_types_graph_id_holder_name_key" ON "relation_types"("graph_id", "holder", "name");
CREATE UNIQUE INDEX relation_types_of_concepts ON relation_types (graph_id, name) WHERE holder IS NULL;

CREATE TABLE "entity_relations" (
    "id" SERIAL NOT NULL,
    "graph_id" INTEGER NOT NULL,
    "subject_id" INTEGER NOT NULL,
    "type_id" INTEGER NOT NULL,
    "object_id" INTEGER NOT NULL,
    "origin" "edge_origin" NOT NULL,
    "document_id" INTEGER,
    "span" JSONB,

    CONSTRAINT "entity_relations_pkey" PRIMARY KEY ("id")
);

CREATE UNIQUE INDEX "entity_relations_subject_id_type_id_object_id_key" ON "entity_relations"("subject_id", "type_id", "object_id");
CREATE INDEX "entity_relations_object_id_idx" ON "entity_relations"("object_id");
CREATE INDEX "entity_relations_type_id_idx" ON "entity_relations"("type_id");
CREATE INDEX "entity_relations_document_id_idx" ON "entity_relations"("document_id");
CREATE INDEX "entity_relations_graph_id_idx" ON "entity_relations"("graph_id");

ALTER TABLE "entity_relations" ADD CONSTRAINT "entity_relations_graph_id_fkey" FOREIGN KEY ("graph_id") REFERENCES "graphs"("id") ON DELETE CASCADE ON UPDATE CASCADE;
ALTER TABLE "entity_relations" ADD CONSTRAINT "entity_relations_subject_id_fkey" FOREIGN KEY ("subject_id") REFERENCES "entities"("id") ON DELETE CASCADE ON UPDATE CASCADE;
ALTER TABLE "entity_relations" ADD CONSTRAINT "entity_relations_type_id_fkey" FOREIGN KEY ("type_id") REFERENCES "relation_types"("id") ON DELETE CASCADE ON UPDATE CASCADE;
ALTER TABLE "entity_relations" ADD CONSTRAINT "entity_relations_object_id_fkey" FOREIGN KEY ("object_id") REFERENCES "entities"("id") ON DELETE CASCADE ON UPDATE CASCADE;
ALTER TABLE "entity_relations" ADD CONSTRAINT "entity_relations_document_id_fkey" FOREIGN KEY ("document_id") REFERENCES "documents"("id") ON DELETE SET NULL ON UPDATE CASCADE;

CALL keep_history('entity_relations', 'ARRAY[NULL::integer]');
