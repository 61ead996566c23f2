FROM python:3.11-slim-bookworm AS base
RUN useradd --uid 10001 --user-group --no-create-home --home-dir /var/lib/bandhu bandhu \
 && install -d -m 700 -o bandhu -g bandhu /var/cache/bandhu /var/lib/bandhu \
      /var/lib/bandhu/files /var/lib/bandhu/ledger /var/lib/bandhu/backups
# The speech libraries would otherwise report their use to their makers.
ENV ORT_DISABLE_TELEMETRY=1 HF_HUB_DISABLE_TELEMETRY=1
ENV PATH=/opt/bandhu/bin:$PATH \
    PYTHONUNBUFFERED=1 \
    BANDHU_HOME=/var/lib/bandhu \
    BANDHU_CACHE=/var/cache/bandhu
WORKDIR /var/lib/bandhu


FROM base AS packages
# `voice` is Piper, which is under the GPL. Add `vertex` for an endpoint of your own there.
ARG EXTRAS=aws,s3,voice
COPY . /src
RUN --mount=type=cache,target=/root/.cache/pip \
    python -m venv /opt/bandhu \
 && /opt/bandhu/bin/pip install --constraint /src/constraints.txt "/src[$EXTRAS]"


FROM packages AS models
ARG BANDHU_WHISPER=small
USER bandhu
# The settings must load, but nothing is encrypted and no server is called.
RUN unused="unused:$(head -c 32 /dev/zero | base64)" \
 && BANDHU_SECRET_KEY=unused BANDHU_TEXT_KEYS="$unused" BANDHU_VAULT_KEYS="$unused" \
    DATABASE_URL=postgres:///unused REDIS_URL=redis://unused bandhu install_models


FROM base
ARG BANDHU_WHISPER=small
COPY --from=packages /opt/bandhu /opt/bandhu
# It stays writable, since a release with new examples adds their embeddings.
COPY --from=models --chown=bandhu:bandhu /var/cache/bandhu /var/cache/bandhu
ENV BANDHU_ENV=production BANDHU_WHISPER=$BANDHU_WHISPER HF_HUB_OFFLINE=1
USER 10001:10001
EXPOSE 8000
# The speech server listens on loopback, so each web process has its own.
CMD ["sh", "-c", "bandhu speech & exec bandhu web --host=0.0.0.0 --port=8000"]
