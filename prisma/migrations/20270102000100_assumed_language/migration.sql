-- The graphs that exist keep their language, since nothing says whether it was chosen.
ALTER TABLE "graphs" ADD COLUMN "is_language_assumed" BOOLEAN NOT NULL DEFAULT false;
