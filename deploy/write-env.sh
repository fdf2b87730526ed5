#!/bin/sh
# Writes the random secrets that docker-compose.yml needs to .env, for its owner's eyes only.
set -eu
file=${1:-$(dirname "$0")/../.env}

if [ -e "$file" ]; then
  echo "$file exists, and is left as it is: the databases keep the passwords that they began with." >&2
  exit 1
fi

umask 077
for name in ADMIN_TOKEN METRICS_TOKEN STORE_PASSWORD ORACLE_PASSWORD GRAFANA_PASSWORD; do
  # Oracle takes a password of up to 30 characters that starts with a letter.
  echo "$name=s$(od -An -N14 -tx1 /dev/urandom | tr -d ' \n')"
done >"$file"
echo COMPOSE_PROFILES=single >>"$file"
echo "Wrote $file."
