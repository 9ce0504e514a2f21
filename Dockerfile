FROM python:3.11-slim AS build
COPY . /source
RUN python -m venv /opt/whist && /opt/whist/bin/pip install --no-cache-dir --constraint /source/constraints.txt /source

FROM python:3.11-slim
# curl is for the health checks.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends curl \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --create-home whist \
    && install -d -m 700 -o whist -g whist /data
COPY --from=build /opt/whist /opt/whist
ENV PATH=/opt/whist/bin:$PATH WHIST_DATA_DIR=/data WHIST_BOT_CACHE_DIR=/data/bots PYTHONUNBUFFERED=1
USER whist
WORKDIR /data
VOLUME /data
EXPOSE 8000
HEALTHCHECK --start-period=60s CMD ["curl", "-fsS", "http://127.0.0.1:8000/healthz"]
CMD ["whist", "serve", "--host", "0.0.0.0", "--port", "8000"]
