# From the top of the repository, with the token in .env: docker compose -f deploy/compose.yaml up -d
name: backbench
services:
  bot:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    env_file: ../.env
    volumes:
      - data:/data
    # This is for reboots. After a crash the image starts the bot again itself, with back-off.
    restart: unless-stopped
    stop_grace_period: 15s
    read_only: true
    tmpfs:
      - /tmp
    cap_drop:
      - ALL
    security_opt:
      - no-new-privileges:true
    logging:
      driver: local
volumes:
  data: {}
