ALTER TYPE "suggestion_kind" ADD VALUE 'TAG';
ALTER TYPE "model_kind" ADD VALUE 'TAGGER';
