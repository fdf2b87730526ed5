#!/usr/bin/env bash
# Installs what the tests need and is missing, then lints, checks types, builds, and runs every test.
set -euo pipefail
cd "$(dirname "$0")/.."

say() { printf '\n== %s\n' "$*"; }
has() { command -v "$1" >/dev/null; }
as_root() { if ((EUID == 0)); then "$@"; else sudo "$@"; fi; }
has_java() { [[ $(java -version 2>&1) =~ version\ \"([0-9]+) ]] && ((BASH_REMATCH[1] >= 25)); }
has_java_17() { [[ -n ${OMLOOP_TEST_JDK17:-} ]] || compgen -G '/usr/lib/jvm/*-17*/bin/java' >/dev/null; }
has_chromium() { [[ -n ${OMLOOP_TEST_CHROMIUM:-} ]] || has chromium || has chromium-browser || has google-chrome; }
has_postgres() { compgen -G '/usr/lib/postgresql/*/bin/initdb' >/dev/null || has initdb; }

# Each entry is a Debian package, and what it is for.
find_missing() {
  missing=()
  has_java || missing+=('openjdk-25-jdk-headless: to run Kafka and Hazelcast')
  has_java_17 || missing+=('openjdk-17-jre-headless: to run Cassandra (or name its folder in OMLOOP_TEST_JDK17)')
  has mvn || missing+=("maven: to fetch their jars")
  has_chromium || missing+=('chromium: to test the page (or name a browser in OMLOOP_TEST_CHROMIUM)')
  has git || missing+=('git: to test an install from a git URL')
  has_postgres || missing+=('postgresql: version 15 or later, to test that store')
  has ps || missing+=('procps: to kill all of PostgreSQL at once')
  has openssl || missing+=('openssl: to make certificates for the TLS tests')
}

install_missing() {
  say 'Installing with apt-get:'
  printf '  %s\n' "${missing[@]}"
  local apt=(as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq) package
  "${apt[@]}" update
  # One by one, since not every release has both versions of Java. What is still missing is named afterwards.
  for package in "${missing[@]%%:*}"; do
    "${apt[@]}" install --yes --no-install-recommends "$package" || true
  done
}

find_missing
if ((${#missing[@]} > 0)) && has apt-get && { ((EUID == 0)) || has sudo; }; then
  install_missing
  find_missing
fi
if ((${#missing[@]} > 0)); then
  say 'Install these, and run this again:' >&2
  printf '  %s\n' "${missing[@]}" >&2
  exit 1
fi

# Installing Debian's package would also start a Prometheus server, so it is only unpacked.
PATH=$PATH:$PWD/.cache/prometheus/usr/bin
if ! has promtool; then
  say "Unpacking promtool, to test the alert rules, from Debian's prometheus package into .cache"
  has apt-get || { say 'Install promtool, and run this again.' >&2; exit 1; }
  mkdir -p .cache/prometheus
  apt-cache show prometheus >/dev/null 2>&1 || as_root apt-get -qq update
  (cd .cache/prometheus && apt-get -qq download prometheus && dpkg-deb --extract prometheus_*.deb . && rm prometheus_*.deb)
fi

if ! npm ls >/dev/null 2>&1; then
  say 'Installing the npm packages with npm ci'
  npm ci --include=dev
fi

for script in lint typecheck build; do
  say "npm run $script"
  npm run --silent "$script"
done

say "Running every test. They fetch the Java servers into .cache, and npm 12 into a temporary folder."
npx vitest run
