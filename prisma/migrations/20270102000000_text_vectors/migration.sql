CREATE TABLE "text_vectors" (
    "encoder" TEXT NOT NULL,
    "text_hash" BYTEA NOT NULL,
    "vector" BYTEA NOT NULL,
    "used_on" DATE NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "text_vectors_pkey" PRIMARY KEY ("encoder","text_hash")
);

CREATE INDEX "text_vectors_used_on_idx" ON "text_vectors"("used_on");
