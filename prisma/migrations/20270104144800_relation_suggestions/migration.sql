ALTER TYPE "suggestion_kind" ADD VALUE 'RELATION';
