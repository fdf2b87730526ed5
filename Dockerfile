FROM node:26-trixie-slim AS build
WORKDIR /app
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts
COPY . .
RUN npm run build && npm prune --omit=dev --ignore-scripts

FROM node:26-trixie-slim
WORKDIR /app
COPY --from=build /app/package.json /app/LICENSE ./
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/dist dist
RUN chmod +x dist/src/cli/main.js \
  && ln -s /app/dist/src/cli/main.js /usr/local/bin/omloop \
  && install -d -o node -g node /data

# On this address the service starts only once it has tokens or OpenID Connect.
ENV NODE_ENV=production OMLOOP_HOST=0.0.0.0 OMLOOP_PORT=8080 OMLOOP_DATA=/data
# The user "node", by number so that Kubernetes can tell that it is not root.
USER 1000:1000
VOLUME /data
EXPOSE 8080

# Liveness and not readiness: a restart cures no outage of Kafka or the store, and would end the reads.
HEALTHCHECK --interval=10s --timeout=5s --start-period=60s \
  CMD ["node", "-e", "fetch('http://127.0.0.1:' + process.env.OMLOOP_PORT + '/health/live').then(({ ok }) => process.exit(ok ? 0 : 1))"]

# With no shell or npm in between, SIGTERM reaches Node.
ENTRYPOINT ["omloop"]
CMD ["serve"]
