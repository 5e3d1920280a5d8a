ALTER TYPE "suggestion_kind" ADD VALUE 'MAPPING';

ALTER TABLE "suggestions" ADD COLUMN "rescored" DOUBLE PRECISION;
