-- Nullable, so that the rows in the history and in archives, which lack it, restore as they are.
ALTER TABLE "entities" ADD COLUMN "key" TEXT;
CREATE UNIQUE INDEX "entities_graph_id_key_key" ON "entities"("graph_id", "key");
