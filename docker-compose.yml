# A whole system on one machine, fed by a simulated railway. See docs/deployment.md.
name: omloop

x-common: &common
  restart: unless-stopped
  logging:
    driver: local

services:
  kafka:
    <<: *common
    image: apache/kafka:4.1.1
    ports:
      - 127.0.0.1:9092:9092
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_LISTENERS: INSIDE://:19092,HOST://:9092,CONTROLLER://localhost:9093
      KAFKA_ADVERTISED_LISTENERS: INSIDE://kafka:19092,HOST://127.0.0.1:9092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: INSIDE:PLAINTEXT,HOST:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_INTER_BROKER_LISTENER_NAME: INSIDE
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_LOG_RETENTION_HOURS: 48
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
    volumes:
      - kafka:/var/lib/kafka/data
    healthcheck:
      test: [CMD, /opt/kafka/bin/kafka-broker-api-versions.sh, --bootstrap-server, "kafka:19092"]
      interval: 15s
      timeout: 15s
      start_period: 2m

  oracle:
    <<: *common
    image: gvenzl/oracle-free:23-slim
    ports:
      - 127.0.0.1:1521:1521
    environment:
      ORACLE_PASSWORD: ${ORACLE_PASSWORD:?run sh deploy/write-env.sh}
      APP_USER: omloop
      APP_USER_PASSWORD: ${STORE_PASSWORD:?run sh deploy/write-env.sh}
    volumes:
      - oracle:/opt/oracle/oradata
    stop_grace_period: 1m
    healthcheck:
      test: [CMD, healthcheck.sh]
      interval: 10s
      timeout: 10s
      start_period: 10m

  omloop:
    <<: *common
    build: .
    ports:
      - 127.0.0.1:8080:8080
    environment:
      OMLOOP_STORE: oracle://omloop:${STORE_PASSWORD:?run sh deploy/write-env.sh}@oracle:1521/FREEPDB1
      OMLOOP_KAFKA: kafka:19092
      # The simulated days run faster than real ones. A real railway takes the wall clock.
      OMLOOP_CLOCK: events
      OMLOOP_TIME_ZONE: Europe/Amsterdam
      OMLOOP_ALLOWED_HOSTS: omloop
      OMLOOP_TOKENS: >-
        admin:administrator:${ADMIN_TOKEN:?run sh deploy/write-env.sh}
        prometheus:viewer:${METRICS_TOKEN:?run sh deploy/write-env.sh}
    stop_grace_period: 20s
    depends_on:
      kafka:
        condition: service_healthy
      oracle:
        condition: service_healthy

  feed:
    <<: *common
    build: .
    init: true
    entrypoint: [bash, -o, pipefail, -c]
    # After the last day it idles, since an exit would start it again.
    command:
      - >-
        omloop simulate --days 366 --speed ${FEED_SPEED:-10} --bookmark "$$OMLOOP_DATA/bookmark"
        | omloop send - && sleep infinity
    environment:
      OMLOOP_KAFKA: kafka:19092
    volumes:
      - feed:/data
    healthcheck:
      test: [CMD, test, -s, /data/bookmark]
    depends_on:
      kafka:
        condition: service_healthy
      omloop:
        condition: service_healthy

  prometheus:
    <<: *common
    image: prom/prometheus:v3.5.0
    ports:
      - 127.0.0.1:9090:9090
    secrets:
      - metrics_token
    volumes:
      - ./deploy/prometheus:/etc/prometheus:ro
      - prometheus:/prometheus

  grafana:
    <<: *common
    image: grafana/grafana:12.3.1
    ports:
      - 127.0.0.1:3000:3000
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_PASSWORD:?run sh deploy/write-env.sh}
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/omloop.json
      GF_ANALYTICS_REPORTING_ENABLED: "false"
    volumes:
      - ./deploy/grafana/provisioning:/etc/grafana/provisioning:ro
      - ./deploy/grafana/dashboards:/etc/grafana/dashboards:ro
      - grafana:/var/lib/grafana

secrets:
  metrics_token:
    environment: METRICS_TOKEN

volumes:
  kafka:
  oracle:
  feed:
  prometheus:
  grafana:
