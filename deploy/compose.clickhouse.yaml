# Laid over compose.yaml, this keeps clicks and visits in ClickHouse. docs/clickhouse.md has the steps.
services:
  duan:
    depends_on:
      # duan starts without it, and its clicks wait.
      clickhouse:
        condition: service_started
    environment:
      DUAN_CLICKHOUSE_URL: http://duan:${CLICKHOUSE_PASSWORD}@clickhouse:8123/duan

  clickhouse:
    image: clickhouse/clickhouse-server:26.3
    restart: unless-stopped
    environment:
      CLICKHOUSE_USER: duan
      CLICKHOUSE_PASSWORD: ${CLICKHOUSE_PASSWORD:?put CLICKHOUSE_PASSWORD=a-long-random-password in the file .env}
    volumes:
      - figures:/var/lib/clickhouse
    ulimits:
      nofile: 262144

volumes:
  figures:
