-- All nullable, so that the rows in archives, which lack them, restore as they are.
ALTER TABLE "changes" ADD COLUMN "former_language" TEXT;
ALTER TABLE "models" ADD COLUMN "language" TEXT, ADD COLUMN "deleted_at" TIMESTAMPTZ(3);
