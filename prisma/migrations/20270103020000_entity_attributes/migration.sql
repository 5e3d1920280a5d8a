CREATE TYPE "attribute_holder" AS ENUM ('ENTITY');

ALTER TABLE "attributes" ADD COLUMN "holder" "attribute_holder";

ALTER TABLE "entities" ADD COLUMN "attributes" JSONB,
ADD COLUMN "overridden" JSONB,
ADD COLUMN "feeds" JSONB;

-- Concepts and entities can each have an attribute of one name.
DROP INDEX "attributes_graph_id_name_key";
CREATE UNIQUE INDEX "attributes_graph_id_holder_name_key" ON "attributes"("graph_id", "holder", "name");
CREATE UNIQUE INDEX attributes_of_concepts ON attributes (graph_id, name) WHERE holder IS NULL;
