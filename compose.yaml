# duan and PostgreSQL. docs/install.md has the steps.
name: duan

x-password: &password ${POSTGRES_PASSWORD:?put POSTGRES_PASSWORD=a-long-random-password in a file named .env}

services:
  duan:
    build: .
    restart: unless-stopped
    depends_on:
      postgres:
        condition: service_healthy
    # Any DUAN_… setting can go in .env too.
    env_file:
      - path: .env
        required: false
    environment:
      DATABASE_URL: postgres://duan@postgres/duan
      # Outside the URL, so that it needs no escaping.
      PGPASSWORD: *password
    ports:
      - 127.0.0.1:3000:3000
    volumes:
      - journal:/var/lib/duan
    stop_grace_period: 30s
    read_only: true
    cap_drop: [ALL]

  postgres:
    image: postgres:17-bookworm
    restart: unless-stopped
    environment:
      POSTGRES_USER: duan
      POSTGRES_PASSWORD: *password
    volumes:
      - database:/var/lib/postgresql/data
    shm_size: 256mb
    healthcheck:
      # Over TCP, which is closed while the image sets the database up.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=duan]
      interval: 2s
      retries: 30

volumes:
  database:
  journal:
