# From the root of the repository: docker build -f deploy/Dockerfile -t sentplan:0.1.0 .

FROM rust:1-bookworm AS build
WORKDIR /source
COPY . .
RUN cargo install --locked --path . --root /built

FROM debian:bookworm-slim
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates \
    && rm -rf /var/lib/apt/lists/* \
    && install --directory --owner 10001 --group 10001 /data
COPY --from=build /built/bin/sentplan /usr/local/bin/
USER 10001:10001
# The server refuses to start on this address until it is given a token or SENTPLAN_ALLOW_UNAUTHENTICATED=true.
ENV SENTPLAN_LISTEN=0.0.0.0:50051 SENTPLAN_LOG_FORMAT=json
EXPOSE 50051
ENTRYPOINT ["sentplan"]
CMD ["serve", "--data-dir", "/data"]
