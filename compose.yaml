x-taxograft: &taxograft
  build: .
  init: true
  restart: unless-stopped
  stop_grace_period: 30s
  environment:
    DATABASE_URL: postgresql://taxograft:${POSTGRES_PASSWORD:?set it to letters and digits}@postgres/taxograft
  volumes:
    # The pretrained models, and the owner's key.
    - models:/data
  depends_on:
    postgres:
      condition: service_healthy

services:
  server:
    <<: *taxograft
    command: serve --no-worker
    ports:
      - 127.0.0.1:4000:4000

  worker:
    <<: *taxograft
    command: worker --port 4000

  postgres:
    image: postgres:18
    restart: unless-stopped
    environment:
      POSTGRES_USER: taxograft
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes:
      - postgres:/var/lib/postgresql
    healthcheck:
      test: pg_isready --host 127.0.0.1 --username taxograft
      interval: 5s

volumes:
  models:
  postgres:
