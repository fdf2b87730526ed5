# A whole system on one machine, fed by a simulated railway. See docs/deployment.md.
# Run one profile at a time: single, which .env names, cluster or cassandra.
name: omloop

x-common: &common
  restart: unless-stopped
  logging:
    driver: local

services:
  kafka:
    <<: *common
    image: apache/kafka:4.4.0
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
    profiles: [single]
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
    profiles: [single]
    build: .
    ports:
      - 127.0.0.1:8080:8080
    environment: &settings
      OMLOOP_STORE: oracle://omloop:${STORE_PASSWORD:?run sh deploy/write-env.sh}@oracle:1521/FREEPDB1
      OMLOOP_KAFKA: kafka:19092
      # The simulated days run faster than real ones. A real railway takes the wall clock.
      OMLOOP_CLOCK: events
      OMLOOP_TIME_ZONE: Europe/Amsterdam
      OMLOOP_ARCHIVE_DAYS: 30
      OMLOOP_ALLOWED_HOSTS: omloop
      OMLOOP_TOKENS: >-
        admin:administrator:${ADMIN_TOKEN:?run sh deploy/write-env.sh}
        prometheus:viewer:${METRICS_TOKEN:?run sh deploy/write-env.sh}
    volumes:
      - archive:/data
    stop_grace_period: 20s
    depends_on:
      kafka:
        condition: service_healthy
      oracle:
        condition: service_healthy

  feed: &feed
    <<: *common
    profiles: [single]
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

  prometheus: &prometheus
    <<: *common
    profiles: [single, cassandra]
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

  postgres:
    <<: *common
    profiles: [cluster]
    image: postgres:17-bookworm
    environment:
      POSTGRES_USER: omloop
      POSTGRES_PASSWORD: ${STORE_PASSWORD:?run sh deploy/write-env.sh}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, since the server that first sets up the database listens on a socket alone.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, omloop]
      interval: 5s
      start_period: 1m

  # It has no sign-in, so its port is not published.
  hazelcast:
    <<: *common
    profiles: [cluster]
    image: hazelcast/hazelcast:5.7.0-slim
    environment:
      HZ_PHONE_HOME_ENABLED: "false"
      JAVA_OPTS: -Xmx512m

  node-1: &node
    <<: *common
    profiles: [cluster]
    build: .
    hostname: node-1
    environment:
      <<: *settings
      OMLOOP_STORE: postgres://omloop:${STORE_PASSWORD:?run sh deploy/write-env.sh}@postgres:5432/omloop
      # Two stores must not share topics.
      OMLOOP_TOPIC_PREFIX: cluster
      OMLOOP_HAZELCAST: hazelcast:5701
      OMLOOP_ALLOWED_HOSTS: node-1,node-2,node-3,balancer
    volumes:
      # Whichever node leads writes to the one archive, and all read it.
      - cluster-archive:/data
    stop_grace_period: 20s
    depends_on:
      kafka:
        condition: service_healthy
      postgres:
        condition: service_healthy

  node-2:
    <<: *node
    hostname: node-2

  node-3:
    <<: *node
    hostname: node-3

  balancer:
    <<: *common
    profiles: [cluster]
    image: haproxy:3.2-alpine
    ports:
      - 127.0.0.1:8080:8080
    volumes:
      - ./deploy/haproxy.cfg:/usr/local/etc/haproxy/haproxy.cfg:ro

  cluster-feed:
    <<: *feed
    profiles: [cluster]
    environment:
      OMLOOP_KAFKA: kafka:19092
      OMLOOP_TOPIC_PREFIX: cluster
    volumes:
      - cluster-feed:/data
    depends_on:
      node-1:
        condition: service_healthy

  cluster-prometheus:
    <<: *prometheus
    profiles: [cluster]
    command: [--config.file=/etc/prometheus/cluster.yml, --storage.tsdb.path=/prometheus]
    networks:
      default:
        # The name by which Grafana asks.
        aliases: [prometheus]

  # It has no sign-in, so its port is not published.
  cassandra:
    <<: *common
    profiles: [cassandra]
    image: cassandra:5.0
    environment:
      CASSANDRA_ENDPOINT_SNITCH: GossipingPropertyFileSnitch
      CASSANDRA_DC: main
      MAX_HEAP_SIZE: 1G
      # With one copy, a write must be on disk before it is acknowledged.
      JVM_EXTRA_OPTS: >-
        -Dcassandra.config.allow_system_properties=true
        -Dcassandra.settings.commitlog_sync=batch
        -Dcassandra.settings.commitlog_sync_period=0ms
    volumes:
      - cassandra:/var/lib/cassandra
    stop_grace_period: 1m
    healthcheck:
      test: [CMD-SHELL, nodetool statusbinary | grep -qx running]
      interval: 15s
      timeout: 15s
      start_period: 3m

  cassandra-omloop:
    <<: *common
    profiles: [cassandra]
    build: .
    ports:
      - 127.0.0.1:8080:8080
    environment:
      <<: *settings
      OMLOOP_STORE: sqlite:/data/omloop.db
      OMLOOP_ARCHIVE: cassandra://cassandra/omloop?datacenter=main
      OMLOOP_TOPIC_PREFIX: cassandra
    volumes:
      - cassandra-store:/data
    networks:
      default:
        # The name by which Prometheus asks.
        aliases: [omloop]
    stop_grace_period: 20s
    depends_on:
      kafka:
        condition: service_healthy
      # Detection need not wait for the archive.
      cassandra:
        condition: service_started

  cassandra-feed:
    <<: *feed
    profiles: [cassandra]
    environment:
      OMLOOP_KAFKA: kafka:19092
      OMLOOP_TOPIC_PREFIX: cassandra
    volumes:
      - cassandra-feed:/data
    depends_on:
      cassandra-omloop:
        condition: service_healthy

secrets:
  metrics_token:
    environment: METRICS_TOKEN

volumes:
  kafka:
  oracle:
  postgres:
  feed:
  archive:
  cluster-feed:
  cluster-archive:
  cassandra:
  cassandra-store:
  cassandra-feed:
  prometheus:
  grafana:
