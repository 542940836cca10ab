# The agora heraklion, with agents in containers of their own. "agora-server compose" writes this file.
name: "agora"

x-agora: &agora
  build:
    context: "."
    target: agora
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-agent: &agent
  <<: *agora
  # Your own variables, such as the keys that agents' models name.
  env_file: [{ path: agents.env, required: false }]

x-agent-environment: &agent-environment
  AGORA_BROKER: tcp://mosquitto:1883
  AGORA_BROKER_PASSWORD_FILE: /private/password

x-seller-environment: &seller-environment
  <<: *agent-environment
  AGORA_SALES_FILE: /private/sales.json
  AGORA_READY_FILE: /private/registered

x-seller: &seller
  <<: *agent
  environment: *seller-environment
  healthcheck:
    test: [CMD, test, -f, /private/registered]
    interval: 2s
    start_period: 60s
  depends_on:
    server: { condition: service_healthy }
  restart: on-failure

x-buyer: &buyer
  <<: *agent
  healthcheck: { disable: true }
  depends_on:
    server: { condition: service_healthy }
    "joe": { condition: service_healthy }
    "joker": { condition: service_healthy }
    "moe": { condition: service_healthy }
    "olivia": { condition: service_healthy }
    ollama-pull: { condition: service_completed_successfully, required: false }

x-server: &server
  <<: *agora
  # init says in that file which database and broker user to use, since a profile cannot change a service.
  entrypoint: [sh, -c, 'set -a && . /private/environment && exec agora-server "$$@"', sh]
  command:
    - serve
    - "--remote=heraklion/joe"
    - "--remote=heraklion/joker"
    - "--remote=heraklion/moe"
    - "--remote=heraklion/olivia"
    - "--remote=heraklion/xenos"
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
      context: "."
      target: init
    # It checks the configuration, whose webhooks name variables.
    env_file: [{ path: server.env, required: false }]
    environment:
      JOINED_AGENTS: "joe joker moe olivia xenos"
      REMOTE_AGENTS: ""
      FILE_OWNER: "10001:10001"
    volumes:
      - ./configurations:/source:ro
      - configurations:/workspace/configurations
      - conversations:/workspace/conversations
      - mosquitto-secrets:/secrets/mosquitto
      - server:/secrets/server
      - "joe:/secrets/agents/joe"
      - "joker:/secrets/agents/joker"
      - "moe:/secrets/agents/moe"
      - "olivia:/secrets/agents/olivia"
      - "xenos:/secrets/agents/xenos"
      - postgres-secrets:/secrets/postgres:ro
    depends_on:
      postgres: { condition: service_healthy, required: false }

  # The password that it writes also tells init that this market is kept in PostgreSQL.
  postgres-init:
    build:
      context: "."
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

  "joe":
    <<: *seller
    command: [join, "--", "heraklion", "joe"]
    volumes: ["configurations:/workspace/configurations:ro", "joe:/private"]

  "joker":
    <<: *seller
    command: [join, "--", "heraklion", "joker"]
    volumes: ["configurations:/workspace/configurations:ro", "joker:/private"]

  "moe":
    <<: *seller
    command: [join, "--", "heraklion", "moe"]
    volumes: ["configurations:/workspace/configurations:ro", "moe:/private"]

  "olivia":
    <<: *seller
    command: [join, "--", "heraklion", "olivia"]
    volumes: ["configurations:/workspace/configurations:ro", "olivia:/private"]

  "xenos":
    <<: *buyer
    command: [join, "--", "heraklion", "xenos"]
    environment:
      <<: *agent-environment
      AGORA_MODEL: ${XENOS_MODEL:-}
      AGORA_BASE_URL: ${XENOS_BASE_URL:-}
    volumes: ["configurations:/workspace/configurations:ro", "xenos:/private:ro"]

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
  "joe":
  "joker":
  "moe":
  "olivia":
  "xenos":
  ollama:
