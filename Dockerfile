ARG GO_IMAGE=golang:1.26-bookworm
ARG RUNTIME_IMAGE=debian:bookworm-slim
ARG MOSQUITTO_IMAGE=eclipse-mosquitto:2.0.22

FROM ${GO_IMAGE} AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -ldflags="-s -w" -o /out/agora-server ./cmd/agora-server

# The init service of docker-compose.yml, which needs mosquitto_passwd beside agora-server.
FROM ${MOSQUITTO_IMAGE} AS init
COPY --from=build /out/agora-server /usr/local/bin/agora-server
COPY deploy/init.sh /usr/local/share/agora/init.sh
ENTRYPOINT ["sh", "/usr/local/share/agora/init.sh"]

FROM ${RUNTIME_IMAGE} AS agora
# A new named volume takes its owner from the folder that it covers.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates nodejs python3 tzdata \
    && rm -rf /var/lib/apt/lists/* \
    && groupadd --gid 10001 agora \
    && useradd --uid 10001 --gid agora --no-log-init --home-dir /workspace --no-create-home agora \
    && install -d -o agora -g agora /workspace /workspace/conversations
COPY --from=build /out/agora-server /usr/local/bin/agora-server
USER 10001:10001
WORKDIR /workspace
EXPOSE 8080 1883
HEALTHCHECK --interval=5s --timeout=10s --start-period=30s CMD ["agora-server", "health"]
ENTRYPOINT ["agora-server"]
CMD ["serve", "--http", "0.0.0.0:8080", "--mqtt", "0.0.0.0:1883"]
