# The Heraklion market, with every agent in a container of its own. See docs/guides/docker.md.
name: agora

x-agora: &agora
  build:
    context: .
    target: agora
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-agent-environment: &agent-environment
  AGORA_BROKER: tcp://mosquitto:1883
  AGORA_BROKER_PASSWORD_FILE: /private/password

x-seller: &seller
  <<: *agora
  environment:
    <<: *agent-environment
    AGORA_SALES_FILE: /private/sales.json
    AGORA_READY_FILE: /private/registered
  healthcheck:
    test: [CMD, test, -f, /private/registered]
    interval: 2s
    start_period: 60s
  depends_on:
    server: { condition: service_healthy }
  restart: on-failure

x-server: &server
  <<: *agora
  # init says in that file which database and broker user to use, since a profile cannot change a service.
  entrypoint: [sh, -c, 'set -a && . /private/environment && exec agora-server "$$@"', sh]
  command: [serve]
  # Your own variables, such as those that webhooks and models name.
  env_file: [{ path: server.env, required: false }]
  environment:
    AGORA_HTTP: 0.0.0.0:8080
    AGORA_PUBLIC_URL: ${AGORA_PUBLIC_URL:-http://127.0.0.1:8080}
    AGORA_BROKER: tcp://mosquitto:1883
    AGORA_BROKER_PASSWORD_FILE: /private/password
  healthcheck:
    test: [CMD, agora-server, health, "http://127.0.0.1:8080"]
    interval: 2s
    start_period: 60s
  volumes:
    - configurations:/workspace/configurations:ro
    - conversations:/workspace/conversations
    - server:/private:ro
  depends_on:
    mosquitto: { condition: service_started }
  restart: on-failure

services:
  # Writes the secrets that are missing. Each service has a volume that holds only its own.
  init:
    build:
      context: .
      target: init
    environment:
      REMOTE_AGENTS: Joe Joker Moe Olivia Xenos
      FILE_OWNER: "10001:10001"
    volumes:
      - ./configurations:/source:ro
      - configurations:/workspace/configurations
      - conversations:/workspace/conversations
      - mosquitto-secrets:/secrets/mosquitto
      - server:/secrets/server
      - joe:/secrets/joe
      - joker:/secrets/joker
      - moe:/secrets/moe
      - olivia:/secrets/olivia
      - xenos:/secrets/xenos
      - postgres-secrets:/secrets/postgres:ro
    depends_on:
      postgres: { condition: service_healthy, required: false }

  # The password that it writes also tells init that this market is kept in PostgreSQL.
  postgres-init:
    build:
      context: .
      target: init
    profiles: [cluster]
    command: [postgres]
    volumes: ["conversations:/workspace/conversations:ro", "postgres-secrets:/secrets/postgres"]

  postgres:
    image: postgres:15
    profiles: [cluster]
    environment:
      POSTGRES_USER: agora
      POSTGRES_PASSWORD_FILE: /secrets/postgres/password
    healthcheck:
      # Over TCP, since the image first runs a server of its own on the socket alone.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, agora]
      interval: 2s
      start_period: 60s
    volumes: ["postgres-data:/var/lib/postgresql/data", "postgres-secrets:/secrets/postgres:ro"]
    depends_on:
      postgres-init: { condition: service_completed_successfully }
    restart: on-failure

  mosquitto:
    image: eclipse-mosquitto:2.0.22
    command: [mosquitto, -c, /mosquitto/config/mosquitto.conf]
    ports: ["127.0.0.1:1883:1883"]
    volumes:
      - ./deploy/mosquitto:/mosquitto/config:ro
      - mosquitto-data:/mosquitto/data
      - mosquitto-secrets:/secrets/mosquitto:ro
    depends_on:
      init: { condition: service_completed_successfully }
    restart: on-failure

  server:
    <<: *server
    ports: ["127.0.0.1:8080:8080"]

  server-2:
    <<: *server
    profiles: [cluster]
    ports: ["127.0.0.1:8081:8080"]

  joe:
    <<: *seller
    command: [join, heraklion, Joe]
    volumes: ["configurations:/workspace/configurations:ro", "joe:/private"]

  joker:
    <<: *seller
    command: [join, heraklion, Joker]
    volumes: ["configurations:/workspace/configurations:ro", "joker:/private"]

  moe:
    <<: *seller
    command: [join, heraklion, Moe]
    volumes: ["configurations:/workspace/configurations:ro", "moe:/private"]

  olivia:
    <<: *seller
    command: [join, heraklion, Olivia]
    volumes: ["configurations:/workspace/configurations:ro", "olivia:/private"]

  xenos:
    <<: *agora
    command: [join, heraklion, Xenos]
    environment:
      <<: *agent-environment
      AGORA_MODEL: ${XENOS_MODEL:-}
      AGORA_BASE_URL: ${XENOS_BASE_URL:-}
    healthcheck: { disable: true }
    volumes: ["configurations:/workspace/configurations:ro", "xenos:/private:ro"]
    depends_on:
      joe: { condition: service_healthy }
      joker: { condition: service_healthy }
      moe: { condition: service_healthy }
      olivia: { condition: service_healthy }
      ollama-pull: { condition: service_completed_successfully, required: false }

  ollama:
    image: ollama/ollama
    profiles: [ollama]
    environment:
      # The contextTokens of "local" in models.JSON. With less, Ollama cuts prompts silently.
      OLLAMA_CONTEXT_LENGTH: "8192"
    healthcheck:
      test: [CMD, ollama, list]
      interval: 5s
      start_period: 60s
    volumes: ["ollama:/root/.ollama"]

  ollama-pull:
    image: ollama/ollama
    profiles: [ollama]
    command: [pull, qwen2.5]
    environment:
      OLLAMA_HOST: ollama:11434
    depends_on:
      ollama: { condition: service_healthy }

volumes:
  configurations:
  conversations:
  mosquitto-data:
  mosquitto-secrets:
  postgres-data:
  postgres-secrets:
  server:
  joe:
  joker:
  moe:
  olivia:
  xenos:
  ollama:
