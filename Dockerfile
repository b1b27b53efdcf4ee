FROM rust:1.96-bookworm AS build
RUN rustup target add wasm32-unknown-unknown
WORKDIR /src
COPY . .
RUN --mount=type=cache,target=/usr/local/cargo/registry \
    --mount=type=cache,target=/src/target \
    cargo build --locked --release && install target/release/duan /duan

FROM debian:bookworm-slim
# The authorities that mail, single sign-on and ACME trust. With the folder named, SSL_CERT_FILE adds to them.
RUN apt-get update && apt-get install --yes --no-install-recommends ca-certificates && rm -rf /var/lib/apt/lists/*
ENV SSL_CERT_DIR=/etc/ssl/certs
RUN useradd --uid 10001 --user-group --no-log-init --shell /usr/sbin/nologin duan \
    && install -d -o duan -g duan -m 700 /var/lib/duan
COPY --from=build /duan /usr/local/bin/duan
USER 10001:10001
# The image holds no PostgreSQL: set DATABASE_URL. The volume keeps the snapshot, and clicks that are not yet counted.
ENV DUAN_LISTEN=0.0.0.0:3000 DUAN_DATA_DIR=/var/lib/duan
# Uploads are spooled there too, so the rest of the container can be read-only.
ENV TMPDIR=/var/lib/duan
VOLUME /var/lib/duan
# For 80 and 443, see deploy/compose.https.yaml.
EXPOSE 3000 80 443
HEALTHCHECK --interval=10s --timeout=5s --start-period=60s CMD ["duan", "health"]
ENTRYPOINT ["duan"]
CMD ["serve"]
