name: probo

services:
  proxy:
    image: caddy:2
    environment:
      PROBO_SITE: ${PROBO_SITE:-:80}
    ports:
      - ${PROBO_PUBLISH:-127.0.0.1:8000:80}
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data
    depends_on:
      probo:
        condition: service_healthy
    restart: unless-stopped

  probo:
    build: ..
    deploy:
      replicas: ${PROBO_REPLICAS:-2}
    environment:
      PROBO_DATABASE_URL: postgresql://probo@database/probo
      # Apart from the URL, so that no character of the password needs escaping.
      PGPASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD in docker/.env}
      PROBO_ADMIN_TOKEN: ${PROBO_ADMIN_TOKEN:?set PROBO_ADMIN_TOKEN in docker/.env}
      # The replicas publish no port, so only the proxy can reach them.
      FORWARDED_ALLOW_IPS: "*"
    depends_on:
      database:
        condition: service_healthy
    stop_grace_period: 40s
    restart: unless-stopped

  database:
    image: postgres:15
    environment:
      POSTGRES_USER: probo
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD in docker/.env}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=probo]
      interval: 5s
      start_period: 60s
    restart: unless-stopped

volumes:
  certificates:
  database:
