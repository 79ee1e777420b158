name: stockmaniac

services:
  web:
    build:
      context: ../..
      dockerfile: docs/deploy/Dockerfile
    restart: unless-stopped
    ports:
      - "127.0.0.1:8000:8000"
    volumes:
      - data:/data
    # Behind a proxy on this host, which the container does not see at 127.0.0.1:
    # environment:
    #   STOCKMANIAC_URL: https://money.example.org
    #   STOCKMANIAC_PROXY: "*"

volumes:
  data:
