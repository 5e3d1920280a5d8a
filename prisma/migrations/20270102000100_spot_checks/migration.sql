ALTER TABLE "changes" ADD COLUMN "in_bulk" BOOLEAN;

ALTER TABLE "suggestions"
    ADD COLUMN "cause" SMALLINT,
    ADD COLUMN "given_cause" DOUBLE PRECISION,
    ADD COLUMN "likelihoods" DOUBLE PRECISION[];

CREATE INDEX "suggestions_job_id_subject_idx" ON "suggestions"("job_id", "subject");

CREATE TABLE "corrections" (
    "graph_id" INTEGER NOT NULL,
    "job_id" INTEGER NOT NULL,
    "calibrated" BOOLEAN NOT NULL,
    "shares" DOUBLE PRECISION[],
    "slope" DOUBLE PRECISION,
    "offset" DOUBLE PRECISION,

    CONSTRAINT "corrections_pkey" PRIMARY KEY ("graph_id","job_id","calibrated")
);

CREATE TABLE "spot_checks" (
    "id" SERIAL NOT NULL,
    "graph_id" INTEGER NOT NULL,
    "filter" TEXT NOT NULL,
    "job_ids" INTEGER[],
    "ranked" INTEGER[],
    "drawn" INTEGER[],
    "draws" INTEGER NOT NULL,

    CONSTRAINT "spot_checks_pkey" PRIMARY KEY ("id")
);

CREATE INDEX "spot_checks_graph_id_idx" ON "spot_checks"("graph_id");

ALTER TABLE "corrections" ADD CONSTRAINT "corrections_graph_id_fkey" FOREIGN KEY ("graph_id") REFERENCES "graphs"("id") ON DELETE CASCADE ON UPDATE CASCADE;

ALTER TABLE "spot_checks" ADD CONSTRAINT "spot_checks_graph_id_fkey" FOREIGN KEY ("graph_id") REFERENCES "graphs"("id") ON DELETE CASCADE ON UPDATE CASCADE;
