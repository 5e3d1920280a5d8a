-- CreateSchema
CREATE SCHEMA IF NOT EXISTS "public";

-- CreateEnum
CREATE TYPE "key_role" AS ENUM ('READER', 'EDITOR', 'ADMIN');

-- CreateEnum
CREATE TYPE "edge_origin" AS ENUM ('IMPORTED', 'EDITED', 'SUGGESTED');

-- CreateEnum
CREATE TYPE "suggestion_kind" AS ENUM ('PARENT', 'CONCEPT', 'MEMBER');

-- CreateEnum
CREATE TYPE "suggestion_status" AS ENUM ('PENDING', 'APPROVED', 'REJECTED', 'SUPERSEDED');

-- CreateEnum
CREATE TYPE "model_kind" AS ENUM ('PARENT_RANKER', 'CONCEPT_EXTRACTOR', 'SET_EXPANDER');

-- CreateEnum
CREATE TYPE "job_kind" AS ENUM ('IMPORT', 'TRAINING', 'SUGGESTION');

-- CreateEnum
CREATE TYPE "job_status" AS ENUM ('QUEUED', 'RUNNING', 'SUCCEEDED', 'FAILED', 'CANCELLED');

-- CreateTable
CREATE TABLE "settings" (
    "name" TEXT NOT NULL,
    "value" TEXT NOT NULL,

    CONSTRAINT "settings_pkey" PRIMARY KEY ("name")
);

-- CreateTable
CREATE TABLE "api_keys" (
    "id" SERIAL NOT NULL,
    "name" TEXT NOT NULL,
    "hash" TEXT NOT NULL,
    "role" "key_role" NOT NULL,
    "graph" TEXT,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "revoked_at" TIMESTAMPTZ(3),

    CONSTRAINT "api_keys_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "graphs" (
    "id" SERIAL NOT NULL,
    "key" TEXT NOT NULL,
    "language" TEXT NOT NULL,
    "revision" INTEGER NOT NULL DEFAULT 0,
    "concept_count" INTEGER NOT NULL DEFAULT 0,
    "edge_count" INTEGER NOT NULL DEFAULT 0,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "graphs_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "concepts" (
    "id" SERIAL NOT NULL,
    "graph_id" INTEGER NOT NULL,
    "key" TEXT NOT NULL,
    "label" TEXT NOT NULL,
    "texts" JSONB NOT NULL,
    "names" TEXT[],
    "words" TEXT NOT NULL,
    "deprecated" BOOLEAN NOT NULL DEFAULT false,
    "replaced_by_id" INTEGER,
    "version" INTEGER NOT NULL DEFAULT 1,

    CONSTRAINT "concepts_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "roots" (
    "concept_id" INTEGER NOT NULL,
    "graph_id" INTEGER NOT NULL,

    CONSTRAINT "roots_pkey" PRIMARY KEY ("concept_id")
);

-- CreateTable
CREATE TABLE "edges" (
    "id" SERIAL NOT NULL,
    "graph_id" INTEGER NOT NULL,
    "parent_id" INTEGER NOT NULL,
    "child_id" INTEGER NOT NULL,
    "origin" "edge_origin" NOT NULL,
    "model_id" INTEGER,

    CONSTRAINT "edges_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "entities" (
    "id" SERIAL NOT NULL,
    "graph_id" INTEGER NOT NULL,
    "name" TEXT NOT NULL,
    "folded" TEXT NOT NULL,
    "description" TEXT,

    CONSTRAINT "entities_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "memberships" (
    "id" SERIAL NOT NULL,
    "graph_id" INTEGER NOT NULL,
    "entity_id" INTEGER NOT NULL,
    "concept_id" INTEGER NOT NULL,
    "origin" "edge_origin" NOT NULL,
    "model_id" INTEGER,
    "span" JSONB,

    CONSTRAINT "memberships_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "exclusive_pairs" (
    "id" SERIAL NOT NULL,
    "graph_id" INTEGER NOT NULL,
    "first" TEXT NOT NULL,
    "second" TEXT NOT NULL,

    CONSTRAINT "exclusive_pairs_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "documents" (
    "id" SERIAL NOT NULL,
    "graph_id" INTEGER NOT NULL,
    "key" TEXT NOT NULL,
    "title" TEXT,
    "text" TEXT NOT NULL,

    CONSTRAINT "documents_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "mentions" (
    "graph_id" INTEGER NOT NULL,
    "id" INTEGER NOT NULL,
    "name" TEXT NOT NULL,
    "document_id" INTEGER NOT NULL,
    "start" INTEGER NOT NULL,
    "end" INTEGER NOT NULL,

    CONSTRAINT "mentions_pkey" PRIMARY KEY ("graph_id","name","id")
);

-- CreateTable
CREATE TABLE "changes" (
    "id" SERIAL NOT NULL,
    "graph_id" INTEGER NOT NULL,
    "revision" INTEGER NOT NULL,
    "kind" TEXT NOT NULL,
    "summary" TEXT NOT NULL,
    "actor" TEXT,
    "api_key" TEXT,
    "undoes_id" INTEGER,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "changes_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "change_effects" (
    "id" SERIAL NOT NULL,
    "change_id" INTEGER NOT NULL,
    "table_name" TEXT NOT NULL,
    "row_ids" INTEGER[],
    "concept_ids" INTEGER[],
    "before" JSONB,

    CONSTRAINT "change_effects_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "suggestions" (
    "id" SERIAL NOT NULL,
    "graph_id" INTEGER NOT NULL,
    "kind" "suggestion_kind" NOT NULL,
    "fingerprint" TEXT NOT NULL,
    "subject" TEXT NOT NULL,
    "proposal" JSONB NOT NULL,
    "folded" TEXT NOT NULL,
    "description" TEXT,
    "model_id" INTEGER,
    "job_id" INTEGER,
    "confidence" DOUBLE PRECISION NOT NULL DEFAULT 0,
    "priority" DOUBLE PRECISION NOT NULL DEFAULT 0,
    "status" "suggestion_status" NOT NULL,
    "reason" TEXT,
    "outcome" JSONB,
    "decided_by" TEXT,
    "decided_at" TIMESTAMPTZ(3),
    "change_id" INTEGER,

    CONSTRAINT "suggestions_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "models" (
    "id" SERIAL NOT NULL,
    "graph_id" INTEGER NOT NULL,
    "kind" "model_kind" NOT NULL,
    "version" INTEGER NOT NULL,
    "graph_revision" INTEGER NOT NULL,
    "manifest" JSONB NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "activated_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "models_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "model_chunks" (
    "model_id" INTEGER NOT NULL,
    "part" TEXT NOT NULL,
    "position" INTEGER NOT NULL,
    "bytes" BYTEA NOT NULL,
    "sha256" TEXT NOT NULL,

    CONSTRAINT "model_chunks_pkey" PRIMARY KEY ("model_id","part","position")
);

-- CreateTable
CREATE TABLE "jobs" (
    "id" SERIAL NOT NULL,
    "graph_id" INTEGER NOT NULL,
    "kind" "job_kind" NOT NULL,
    "input" JSONB NOT NULL,
    "actor" TEXT,
    "api_key" TEXT,
    "status" "job_status" NOT NULL DEFAULT 'QUEUED',
    "attempt" INTEGER NOT NULL DEFAULT 0,
    "progress" DOUBLE PRECISION NOT NULL DEFAULT 0,
    "stage" TEXT,
    "output" JSONB NOT NULL DEFAULT '{}',
    "error" TEXT,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "ended_at" TIMESTAMPTZ(3),

    CONSTRAINT "jobs_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "upload_chunks" (
    "job_id" INTEGER NOT NULL,
    "position" INTEGER NOT NULL,
    "bytes" BYTEA NOT NULL,

    CONSTRAINT "upload_chunks_pkey" PRIMARY KEY ("job_id","position")
);

-- CreateIndex
CREATE UNIQUE INDEX "api_keys_name_key" ON "api_keys"("name");

-- CreateIndex
CREATE UNIQUE INDEX "api_keys_hash_key" ON "api_keys"("hash");

-- CreateIndex
CREATE UNIQUE INDEX "graphs_key_key" ON "graphs"("key");

-- CreateIndex
CREATE INDEX "concepts_names_idx" ON "concepts" USING GIN ("names");

-- CreateIndex
CREATE UNIQUE INDEX "concepts_graph_id_key_key" ON "concepts"("graph_id", "key");

-- CreateIndex
CREATE INDEX "roots_graph_id_idx" ON "roots"("graph_id");

-- CreateIndex
CREATE INDEX "edges_parent_id_child_id_idx" ON "edges"("parent_id", "child_id");

-- CreateIndex
CREATE INDEX "edges_graph_id_idx" ON "edges"("graph_id");

-- CreateIndex
CREATE UNIQUE INDEX "edges_child_id_parent_id_key" ON "edges"("child_id", "parent_id");

-- CreateIndex
CREATE INDEX "entities_graph_id_folded_idx" ON "entities"("graph_id", "folded");

-- CreateIndex
CREATE INDEX "memberships_concept_id_idx" ON "memberships"("concept_id");

-- CreateIndex
CREATE INDEX "memberships_graph_id_idx" ON "memberships"("graph_id");

-- CreateIndex
CREATE UNIQUE INDEX "memberships_entity_id_concept_id_key" ON "memberships"("entity_id", "concept_id");

-- CreateIndex
CREATE UNIQUE INDEX "exclusive_pairs_graph_id_first_second_key" ON "exclusive_pairs"("graph_id", "first", "second");

-- CreateIndex
CREATE INDEX "documents_graph_id_id_idx" ON "documents"("graph_id", "id");

-- CreateIndex
CREATE UNIQUE INDEX "documents_graph_id_key_key" ON "documents"("graph_id", "key");

-- CreateIndex
CREATE INDEX "mentions_document_id_idx" ON "mentions"("document_id");

-- CreateIndex
CREATE INDEX "changes_undoes_id_idx" ON "changes"("undoes_id");

-- CreateIndex
CREATE UNIQUE INDEX "changes_graph_id_revision_key" ON "changes"("graph_id", "revision");

-- CreateIndex
CREATE INDEX "change_effects_change_id_idx" ON "change_effects"("change_id");

-- CreateIndex
CREATE INDEX "change_effects_concept_ids_idx" ON "change_effects" USING GIN ("concept_ids");

-- CreateIndex
CREATE INDEX "suggestions_graph_id_subject_idx" ON "suggestions"("graph_id", "subject");

-- CreateIndex
CREATE INDEX "suggestions_graph_id_status_idx" ON "suggestions"("graph_id", "status");

-- CreateIndex
CREATE INDEX "suggestions_graph_id_folded_idx" ON "suggestions"("graph_id", "folded");

-- CreateIndex
CREATE UNIQUE INDEX "suggestions_graph_id_fingerprint_key" ON "suggestions"("graph_id", "fingerprint");

-- CreateIndex
CREATE UNIQUE INDEX "models_graph_id_kind_version_key" ON "models"("graph_id", "kind", "version");

-- CreateIndex
CREATE INDEX "jobs_graph_id_idx" ON "jobs"("graph_id");

-- AddForeignKey
ALTER TABLE "concepts" ADD CONSTRAINT "concepts_graph_id_fkey" FOREIGN KEY ("graph_id") REFERENCES "graphs"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "concepts" ADD CONSTRAINT "concepts_replaced_by_id_fkey" FOREIGN KEY ("replaced_by_id") REFERENCES "concepts"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "roots" ADD CONSTRAINT "roots_graph_id_fkey" FOREIGN KEY ("graph_id") REFERENCES "graphs"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "edges" ADD CONSTRAINT "edges_graph_id_fkey" FOREIGN KEY ("graph_id") REFERENCES "graphs"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "edges" ADD CONSTRAINT "edges_parent_id_fkey" FOREIGN KEY ("parent_id") REFERENCES "concepts"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "edges" ADD CONSTRAINT "edges_child_id_fkey" FOREIGN KEY ("child_id") REFERENCES "concepts"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "edges" ADD CONSTRAINT "edges_model_id_fkey" FOREIGN KEY ("model_id") REFERENCES "models"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "entities" ADD CONSTRAINT "entities_graph_id_fkey" FOREIGN KEY ("graph_id") REFERENCES "graphs"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "memberships" ADD CONSTRAINT "memberships_graph_id_fkey" FOREIGN KEY ("graph_id") REFERENCES "graphs"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "memberships" ADD CONSTRAINT "memberships_entity_id_fkey" FOREIGN KEY ("entity_id") REFERENCES "entities"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "memberships" ADD CONSTRAINT "memberships_concept_id_fkey" FOREIGN KEY ("concept_id") REFERENCES "concepts"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "memberships" ADD CONSTRAINT "memberships_model_id_fkey" FOREIGN KEY ("model_id") REFERENCES "models"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "exclusive_pairs" ADD CONSTRAINT "exclusive_pairs_graph_id_fkey" FOREIGN KEY ("graph_id") REFERENCES "graphs"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "documents" ADD CONSTRAINT "documents_graph_id_fkey" FOREIGN KEY ("graph_id") REFERENCES "graphs"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "mentions" ADD CONSTRAINT "mentions_document_id_fkey" FOREIGN KEY ("document_id") REFERENCES "documents"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "changes" ADD CONSTRAINT "changes_graph_id_fkey" FOREIGN KEY ("graph_id") REFERENCES "graphs"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "change_effects" ADD CONSTRAINT "change_effects_change_id_fkey" FOREIGN KEY ("change_id") REFERENCES "changes"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "suggestions" ADD CONSTRAINT "suggestions_graph_id_fkey" FOREIGN KEY ("graph_id") REFERENCES "graphs"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "suggestions" ADD CONSTRAINT "suggestions_model_id_fkey" FOREIGN KEY ("model_id") REFERENCES "models"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "models" ADD CONSTRAINT "models_graph_id_fkey" FOREIGN KEY ("graph_id") REFERENCES "graphs"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "model_chunks" ADD CONSTRAINT "model_chunks_model_id_fkey" FOREIGN KEY ("model_id") REFERENCES "models"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "jobs" ADD CONSTRAINT "jobs_graph_id_fkey" FOREIGN KEY ("graph_id") REFERENCES "graphs"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "upload_chunks" ADD CONSTRAINT "upload_chunks_job_id_fkey" FOREIGN KEY ("job_id") REFERENCES "jobs"("id") ON DELETE CASCADE ON UPDATE CASCADE;
