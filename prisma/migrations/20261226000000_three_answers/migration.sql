ALTER TYPE "suggestion_kind" ADD VALUE 'SYNONYM';
ALTER TYPE "suggestion_kind" ADD VALUE 'DISMISSAL';

-- Nullable, so that the rows in the history and in archives, which lack it, restore as they are.
ALTER TABLE "suggestions" ADD COLUMN "calibrated" BOOLEAN;
