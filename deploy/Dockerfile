# Build from the top of the repository: docker build -f deploy/Dockerfile -t backbench .
FROM python:3.13-slim AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/backbench \
    && /opt/backbench/bin/pip install --no-cache-dir -c constraints.txt .

FROM python:3.13-slim
RUN useradd --uid 10001 --no-create-home --shell /usr/sbin/nologin backbench \
    && install -d -o backbench -g backbench -m 700 /data
COPY --from=build /opt/backbench /opt/backbench
COPY --chmod=755 deploy/supervise.sh /usr/local/bin/supervise
ENV PATH=/opt/backbench/bin:$PATH \
    BACKBENCH_DATABASE=/data/backbench.db \
    BACKBENCH_HEALTH_PORT=8080
USER 10001
WORKDIR /data
VOLUME /data
HEALTHCHECK --interval=30s --timeout=5s --start-period=30s \
    CMD ["python", "-c", "import os, urllib.request as web; web.urlopen('http://127.0.0.1:' + os.environ['BACKBENCH_HEALTH_PORT'] + '/health')"]
CMD ["supervise", "backbench", "run"]
