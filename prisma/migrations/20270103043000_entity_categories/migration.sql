ALTER TABLE "entities" ADD COLUMN "category" TEXT;
