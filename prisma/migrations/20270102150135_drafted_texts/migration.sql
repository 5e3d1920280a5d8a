ALTER TYPE "suggestion_kind" ADD VALUE 'TEXT';
