# Bandhu on one machine. docs/deployment.md says how to start it.
name: bandhu

x-service: &service
  restart: unless-stopped
  stop_grace_period: 30s # A web process drains for up to 15.
  security_opt: ["no-new-privileges:true"]
  logging: {driver: local} # It rotates.

x-environment: &environment
  BANDHU_ENV: production
  BANDHU_TRUSTED_PROXIES: &edge ${EDGE_NETWORK:-172.30.80.0/24}
  BANDHU_LEDGER: /var/lib/bandhu/ledger
  BANDHU_BACKUPS: /var/lib/bandhu/backups
  DATABASE_URL: postgres://bandhu:${POSTGRES_PASSWORD:?run make_secrets.py}@postgres/bandhu
  REDIS_URL: &redis redis://:${REDIS_PASSWORD:?run make_secrets.py}@redis/0

x-volumes:
  - &config ./config:/etc/bandhu:ro
  - &files files:/var/lib/bandhu/files
  - &ledger ledger:/var/lib/bandhu/ledger
  - &backups backups:/var/lib/bandhu/backups

x-bandhu: &bandhu
  <<: *service
  image: ${IMAGE:-bandhu}
  pull_policy: never
  init: true
  cap_drop: [ALL]
  tmpfs: ["/tmp:size=1g,mode=1777"] # The server spools large request bodies there.
  env_file: [.env, keys.env]
  environment: *environment
  volumes: [*config, *files, *ledger, *backups]
  depends_on:
    release: {condition: service_completed_successfully}

services:
  proxy:
    <<: *service
    image: caddy:2
    # IPv4 only: Docker would pass on every IPv6 client under one address, and so one rate limit.
    ports: ["0.0.0.0:80:80", "0.0.0.0:443:443"]
    environment:
      SITE: ${BANDHU_HOSTS:?set it in .env}
    volumes: ["./Caddyfile:/etc/caddy/Caddyfile:ro", "certificates:/data"]
    networks: [edge]

  release:
    <<: *bandhu
    build: {context: .., args: [BANDHU_WHISPER, EXTRAS]}
    command: bandhu prepare
    restart: "no"
    depends_on:
      postgres: {condition: service_healthy}
      redis: {condition: service_healthy}

  web:
    <<: *bandhu
    scale: ${WEB_PROCESSES:-1}
    volumes: [*config, *files, *ledger]
    networks: [default, edge]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/readyz')"]
      timeout: 10s
      start_period: 2m

  worker:
    <<: *bandhu
    command: >-
      celery --quiet --app=bandhu.celery worker --pool=threads --concurrency=4
      --without-mingle --without-gossip --without-heartbeat

  beat:
    <<: *bandhu
    container_name: bandhu-beat # So that it cannot be scaled: two would send each task twice.
    command: celery --quiet --app=bandhu.celery beat
    volumes: [*config]

  helper:
    <<: *bandhu
    command: bandhu helper
    env_file: [.env]
    environment: {POSTGRES_PASSWORD: "", REDIS_URL: *redis}
    volumes: [*config]
    depends_on: [redis]

  postgres:
    <<: *service
    image: pgvector/pgvector:pg18
    # An error's statement and detail can quote a row.
    command: postgres -c log_min_error_statement=panic -c log_error_verbosity=terse -c max_connections=200
    shm_size: 256m
    environment: {POSTGRES_USER: bandhu, POSTGRES_PASSWORD: "${POSTGRES_PASSWORD}"}
    volumes: ["database:/var/lib/postgresql"]
    healthcheck:
      test: pg_isready --host=127.0.0.1 --username=bandhu
      interval: 5s
      start_period: 1m

  redis:
    <<: *service
    image: redis:8
    command: [redis-server, --save, "", --requirepass, "${REDIS_PASSWORD}"]
    environment: {REDISCLI_AUTH: "${REDIS_PASSWORD}"}
    healthcheck:
      test: redis-cli ping | grep -q PONG
      interval: 5s

  ollama:
    <<: *service
    profiles: [ollama]
    image: ${OLLAMA_IMAGE:-ollama/ollama}
    environment: {OLLAMA_KEEP_ALIVE: "-1"}
    volumes: ["ollama:/root/.ollama"]

  vllm:
    <<: *service
    profiles: [vllm]
    image: ${VLLM_IMAGE:-vllm/vllm-openai:v0.35.0}
    command: >-
      ${VLLM_WEIGHTS:-cyankiwi/gemma-4-26B-A4B-it-AWQ-4bit} --served-model-name=gemma-4-26b-a4b-it
      --enable-prefix-caching --language-model-only --max-model-len=8192 --max-num-seqs=32
    environment: {VLLM_NO_USAGE_STATS: "1"}
    shm_size: 4g
    gpus: all
    volumes: ["vllm:/root/.cache"]

networks:
  edge:
    ipam:
      config: [{subnet: *edge}]

volumes: {database: , files: , ledger: , backups: , certificates: , ollama: , vllm: }
