# Finds or installs the servers and programs that the tests start. Each get_ function prints a path, or fails.
# Packages are unpacked into a private folder, so nothing is added to the system and no service starts.

# Not in the checkout or the home folder: as root, servers run as nobody, who may not be able to read those.
servers=${WAYBILL_TEST_SERVERS:-/var/tmp/waybill-servers-$(id -u)}

own_servers_folder() {
  (umask 022 && mkdir -p "$servers") && [ -O "$servers" ] && [ ! -L "$servers" ] && return
  echo "$servers is not this user's own folder. Name another in WAYBILL_TEST_SERVERS." >&2
  return 1
}

# Unpacks Debian packages, with the libraries and other packages that they lack here, into $servers/FIRST-NAME.
unpack_debian() (
  command -v apt-get >/dev/null && own_servers_folder || exit 1
  echo "Fetching $1 from Debian's packages." >&2
  umask 022
  work=$(mktemp -d "$servers/download.XXXXXX") && trap 'rm -rf "$work"' EXIT
  mkdir -p "$work/lists/partial" "$work/cache/archives/partial" "$work/root"
  apt=(apt-get -qq -o "Dir::State::Lists=$work/lists" -o "Dir::Cache=$work/cache" -o Debug::NoLocking=1
    -o "APT::Sandbox::User=$(id -un)")
  "${apt[@]}" update >&2 || exit 1
  "${apt[@]}" install -y --download-only --reinstall --no-install-recommends "$@" >&2 || exit 1
  for package in "$work"/cache/archives/*.deb; do dpkg-deb -x "$package" "$work/root" || exit 1; done
  rm -rf "${servers:?}/$1" && mv "$work/root" "$servers/$1"
)

# Installs a version of a conda-forge package, and any others, into $servers/conda-NAME.
install_conda() (
  command -v micromamba >/dev/null && own_servers_folder || exit 1
  echo "Fetching $1 from conda-forge." >&2
  umask 022
  micromamba create -q -y -p "$servers/conda-$1" -c conda-forge --override-channels "$1=$2" "${@:3}" >&2
)

# Writes $servers/NAME/bin/PROGRAM, which runs an unpacked program with its unpacked libraries and any last options.
wrap_unpacked() (
  umask 022
  root=$servers/$1 wrapper=$servers/$1/bin/$(basename "$2")
  # Chromium needs a library of PulseAudio, which looks for it by its absolute path.
  libraries=$(printf '%s:' "$root"/usr/lib/*-linux-*{,/pulseaudio} "$root"/lib/*-linux-*)
  mkdir -p "$root/bin"
  printf '#!/bin/sh\nLD_LIBRARY_PATH="%s" exec "%s" "$@" %s\n' "${libraries%:}" "$2" "${3:-}" >"$wrapper"
  chmod +x "$wrapper"
)

usable_postgres() {
  [ -x "$1/initdb" ] && [ -x "$1/pg_ctl" ] &&
    [ "$("$1/pg_ctl" --version | sed -E 's/^[^0-9]*([0-9]+).*/\1/')" -ge 14 ] && echo "$1"
}

get_postgres() {
  local bin program
  for bin in /usr/lib/postgresql/*/bin "$(dirname "$(command -v initdb || echo /)")"; do
    usable_postgres "$bin" && return
  done
  own_servers_folder || return 1
  usable_postgres "$servers/conda-postgresql/bin" && return
  usable_postgres "$servers/postgresql/bin" && return
  install_conda postgresql 14 && usable_postgres "$servers/conda-postgresql/bin" && return
  unpack_debian postgresql || return 1
  for program in "$servers"/postgresql/usr/lib/postgresql/*/bin/{initdb,pg_ctl,pg_dump,pg_restore,pg_basebackup}; do
    wrap_unpacked postgresql "$program"
  done
  usable_postgres "$servers/postgresql/bin"
}

get_pgbouncer() {
  PATH=$PATH:/usr/sbin command -v pgbouncer && return
  own_servers_folder || return 1
  if [ ! -x "$servers/pgbouncer/bin/pgbouncer" ]; then
    unpack_debian pgbouncer && wrap_unpacked pgbouncer "$servers/pgbouncer/usr/sbin/pgbouncer" || return 1
  fi
  echo "$servers/pgbouncer/bin/pgbouncer"
}

get_mysql() {
  own_servers_folder || return 1
  [ -x "$servers/conda-mysql-server/bin/mysql" ] || install_conda mysql-server 8.4 mysql-client || return 1
  echo "$servers/conda-mysql-server"
}

get_mariadb() {
  local root=$servers/mariadb-server
  own_servers_folder || return 1
  if [ ! -x "$root/bin/mariadb-install-db" ]; then
    unpack_debian mariadb-server mariadb-server-core mariadb-client-core mariadb-client || return 1
    wrap_unpacked mariadb-server "$root/usr/sbin/mariadbd" "'--basedir=$root/usr'"
    wrap_unpacked mariadb-server "$root/usr/bin/mariadb"
    wrap_unpacked mariadb-server "$root/usr/bin/mariadb-install-db" "'--basedir=$root/usr'"
  fi
  echo "$root"
}

get_rabbitmq() {
  own_servers_folder || return 1
  [ -x "$servers/conda-rabbitmq-server/bin/rabbitmq-server" ] || install_conda rabbitmq-server 4.2 || return 1
  echo "$servers/conda-rabbitmq-server"
}

get_vault() {
  own_servers_folder || return 1
  [ -x "$servers/conda-vault/bin/vault" ] || install_conda vault 2.0 || return 1
  echo "$servers/conda-vault/bin/vault"
}

get_chromium() {
  local name root=$servers/chromium
  for name in chromium chromium-browser google-chrome; do
    command -v "$name" && return
  done
  own_servers_folder || return 1
  if [ ! -x "$root/bin/chromium" ]; then
    unpack_debian chromium chromium-common && wrap_unpacked chromium "$root/usr/lib/chromium/chromium" || return 1
  fi
  echo "$root/bin/chromium"
}

usable_node() {
  [ -x "$1" ] && [ "$("$1" --version | sed -E 's/^v([0-9]+).*/\1/')" -ge 18 ] && echo "$1"
}

get_node() {
  usable_node "$(command -v node)" && return
  own_servers_folder || return 1
  usable_node "$servers/conda-nodejs/bin/node" && return
  install_conda nodejs 22 && usable_node "$servers/conda-nodejs/bin/node"
}

get_promtool() {
  local promtool=$servers/prometheus/usr/bin/promtool
  command -v promtool && return
  own_servers_folder || return 1
  [ -x "$promtool" ] || unpack_debian prometheus || return 1
  [ -x "$promtool" ] && echo "$promtool"
}

get_faketime() {
  local library unpacked=$servers/libfaketime/usr/lib
  for library in /usr/{lib*,lib/*,local/lib}/faketime/libfaketime.so.1; do
    [ -f "$library" ] && echo "$library" && return
  done
  own_servers_folder || return 1
  [ -d "$unpacked" ] || unpack_debian libfaketime || return 1
  ls "$unpacked"/*/faketime/libfaketime.so.1
}

# The feature version of the JDK in a folder, or 0.
jdk_version() {
  local version
  version=$(sed -n 's/^JAVA_VERSION="\([0-9]*\).*/\1/p' "$1/release" 2>/dev/null) && [ -x "$1/bin/javac" ] || version=0
  echo "${version:-0}"
}

# The newest JDK in the usual places, if it has virtual threads.
get_newer_jdk() {
  local home newest='' version=20 fetched=$servers/conda-openjdk/lib/jvm
  for home in "${JAVA_HOME:-}" /usr/lib/jvm/* {"$HOME",}/Library/Java/JavaVirtualMachines/*/Contents/Home \
    "$HOME"/.sdkman/candidates/java/* "$HOME"/.jdks/*; do
    if [ "$(jdk_version "$home")" -gt "$version" ]; then newest=$home version=$(jdk_version "$home"); fi
  done
  [ -n "$newest" ] && echo "$newest" && return
  own_servers_folder || return 1
  [ -x "$fetched/bin/java" ] || install_conda openjdk 25 || return 1
  [ -x "$fetched/bin/java" ] && echo "$fetched"
}

# Exports WAYBILL_TEST_NAME, from a get_ function unless it is set. It is empty if the program cannot be had.
provide() {
  local variable=WAYBILL_TEST_$1
  export "$variable=${!variable:-$("$2" || true)}"
}
