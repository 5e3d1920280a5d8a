CREATE TABLE "marks" (
    "document_id" INTEGER NOT NULL,
    "start" INTEGER NOT NULL,
    "end" INTEGER NOT NULL,
    "concept_id" INTEGER,
    "entity_id" INTEGER,
    "is_corrected" BOOLEAN NOT NULL,

    CONSTRAINT "marks_pkey" PRIMARY KEY ("document_id","start")
);

CREATE INDEX marks_by_concept ON marks (concept_id, document_id, start) WHERE concept_id IS NOT NULL;
CREATE INDEX marks_by_entity ON marks (entity_id, document_id, start) WHERE entity_id IS NOT NULL;

-- Offsets into a text mean nothing once it has changed.
CREATE FUNCTION drop_marks() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  DELETE FROM marks WHERE document_id = OLD.id;
  RETURN NULL;
END $$;

CREATE TRIGGER drop_marks AFTER UPDATE ON documents FOR EACH ROW WHEN (OLD.text <> NEW.text)
  EXECUTE FUNCTION drop_marks();
CREATE TRIGGER delete_marks AFTER DELETE ON documents FOR EACH ROW EXECUTE FUNCTION drop_marks();

CREATE TABLE "pending_markings" (
    "graph_id" INTEGER NOT NULL,
    "since" INTEGER,
    "latest" INTEGER NOT NULL,
    "requested_at" TIMESTAMPTZ(3) NOT NULL,
    "attempt" TEXT,
    "taken_until" TIMESTAMPTZ(3),

    CONSTRAINT "pending_markings_pkey" PRIMARY KEY ("graph_id")
);

ALTER TABLE "pending_markings" ADD CONSTRAINT "pending_markings_graph_id_fkey" FOREIGN KEY ("graph_id") REFERENCES "graphs"("id") ON DELETE CASCADE ON UPDATE CASCADE;

CREATE FUNCTION notify_marking() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  PERFORM pg_notify('taxograft', 'marking');
  RETURN NULL;
END $$;

CREATE TRIGGER notify AFTER INSERT OR UPDATE OF since, latest OR DELETE ON pending_markings
  FOR EACH ROW EXECUTE FUNCTION notify_marking();

INSERT INTO pending_markings (graph_id, latest, requested_at)
SELECT id, revision, now() FROM graphs WHERE EXISTS (SELECT FROM documents WHERE graph_id = graphs.id);

CREATE TABLE "mention_corrections" (
    "id" SERIAL NOT NULL,
    "graph_id" INTEGER NOT NULL,
    "document_id" INTEGER NOT NULL,
    "anchor" JSONB NOT NULL,
    "concept_id" INTEGER,
    "entity_id" INTEGER,

    CONSTRAINT "mention_corrections_pkey" PRIMARY KEY ("id")
);

CREATE INDEX "mention_corrections_graph_id_idx" ON "mention_corrections"("graph_id");
CREATE INDEX "mention_corrections_document_id_idx" ON "mention_corrections"("document_id");
CREATE INDEX "mention_corrections_concept_id_idx" ON "mention_corrections"("concept_id");
CREATE INDEX "mention_corrections_entity_id_idx" ON "mention_corrections"("entity_id");

ALTER TABLE "mention_corrections" ADD CONSTRAINT "mention_corrections_graph_id_fkey" FOREIGN KEY ("graph_id") REFERENCES "graphs"("id") ON DELETE CASCADE ON UPDATE CASCADE;
ALTER TABLE "mention_corrections" ADD CONSTRAINT "mention_corrections_document_id_fkey" FOREIGN KEY ("document_id") REFERENCES "documents"("id") ON DELETE CASCADE ON UPDATE CASCADE;
ALTER TABLE "mention_corrections" ADD CONSTRAINT "mention_corrections_concept_id_fkey" FOREIGN KEY ("concept_id") REFERENCES "concepts"("id") ON DELETE CASCADE ON UPDATE CASCADE;
ALTER TABLE "mention_corrections" ADD CONSTRAINT "mention_corrections_entity_id_fkey" FOREIGN KEY ("entity_id") REFERENCES "entities"("id") ON DELETE CASCADE ON UPDATE CASCADE;

CALL keep_history('mention_corrections', 'ARRAY[concept_id]');
