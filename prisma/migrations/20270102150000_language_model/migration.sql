ALTER TABLE "graphs" ADD COLUMN "uses_language_model" BOOLEAN NOT NULL DEFAULT true;

ALTER TABLE "suggestions" ADD COLUMN "opinion" JSONB;

CREATE TABLE "llm_answers" (
    "graph_id" INTEGER NOT NULL,
    "hash" TEXT NOT NULL,
    "answer" JSONB NOT NULL,
    "job_id" INTEGER,
    "input_tokens" INTEGER NOT NULL,
    "output_tokens" INTEGER NOT NULL,

    CONSTRAINT "llm_answers_pkey" PRIMARY KEY ("graph_id","hash")
);

CREATE TABLE "llm_trials" (
    "graph_id" INTEGER NOT NULL,
    "judge" TEXT NOT NULL,
    "work" TEXT NOT NULL,
    "concept_count" INTEGER NOT NULL,
    "outcomes" JSONB NOT NULL,

    CONSTRAINT "llm_trials_pkey" PRIMARY KEY ("graph_id","judge","work")
);

CREATE INDEX "llm_answers_job_id_idx" ON "llm_answers"("job_id");

ALTER TABLE "llm_answers" ADD CONSTRAINT "llm_answers_graph_id_fkey" FOREIGN KEY ("graph_id") REFERENCES "graphs"("id") ON DELETE CASCADE ON UPDATE CASCADE;

ALTER TABLE "llm_trials" ADD CONSTRAINT "llm_trials_graph_id_fkey" FOREIGN KEY ("graph_id") REFERENCES "graphs"("id") ON DELETE CASCADE ON UPDATE CASCADE;
