# Build from the checkout's root: docker build -f docs/deploy/Dockerfile .
FROM python:3.11-slim AS build
COPY . /source
RUN python -m venv /opt/stockmaniac && /opt/stockmaniac/bin/pip install "/source[postgresql]"

FROM python:3.11-slim
COPY --from=build /opt/stockmaniac /opt/stockmaniac
RUN useradd --uid 1000 stockmaniac && install -d -o stockmaniac -m 700 /data
USER stockmaniac
ENV PATH=/opt/stockmaniac/bin:$PATH STOCKMANIAC_DATA=/data
VOLUME /data
EXPOSE 8000
HEALTHCHECK --start-period=60s \
    CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz')"]
ENTRYPOINT ["stockmaniac"]
CMD ["start", "--host", "0.0.0.0"]
