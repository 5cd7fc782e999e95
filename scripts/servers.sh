# Finds or installs the servers that the tests start. Each get_ function prints a path, or fails.
# Packages are unpacked into a private folder, so nothing is added to the system and no service starts.

# Not in the checkout or the home folder: as root, servers run as nobody, who may not be able to read those.
servers=${WAYBILL_TEST_SERVERS:-/var/tmp/waybill-servers-$(id -u)}

own_servers_folder() {
  (umask 022 && mkdir -p "$servers") && [ -O "$servers" ] && [ ! -L "$servers" ] && return
  echo "$servers is not this user's own folder. Name another in WAYBILL_TEST_SERVERS." >&2
  return 1
}

# Unpacks a Debian package, with the libraries and other packages that it lacks here, into $servers/NAME.
unpack_debian() (
  command -v apt-get >/dev/null && own_servers_folder || exit 1
  echo "Fetching $1 from Debian's packages." >&2
  umask 022
  work=$(mktemp -d "$servers/download.XXXXXX") && trap 'rm -rf "$work"' EXIT
  mkdir -p "$work/lists/partial" "$work/cache/archives/partial" "$work/root"
  apt=(apt-get -qq -o "Dir::State::Lists=$work/lists" -o "Dir::Cache=$work/cache" -o Debug::NoLocking=1
    -o "APT::Sandbox::User=$(id -un)")
  "${apt[@]}" update >&2 || exit 1
  "${apt[@]}" install -y --download-only --reinstall --no-install-recommends "$1" >&2 || exit 1
  for package in "$work"/cache/archives/*.deb; do dpkg-deb -x "$package" "$work/root" || exit 1; done
  rm -rf "${servers:?}/$1" && mv "$work/root" "$servers/$1"
)

# Writes $servers/NAME/bin/PROGRAM, which runs an unpacked program with its unpacked libraries.
wrap_unpacked() (
  umask 022
  root=$servers/$1 wrapper=$servers/$1/bin/$(basename "$2")
  libraries=$(printf '%s:' "$root"/usr/lib/*-linux-* "$root"/lib/*-linux-*)
  mkdir -p "$root/bin"
  printf '#!/bin/sh\nLD_LIBRARY_PATH="%s" exec "%s" "$@"\n' "${libraries%:}" "$2" >"$wrapper"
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
  if command -v micromamba >/dev/null; then
    echo "Fetching postgresql from conda-forge." >&2
    (umask 022 && micromamba create -q -y -p "$servers/conda-postgresql" -c conda-forge --override-channels postgresql=14 >&2) &&
      usable_postgres "$servers/conda-postgresql/bin" && return
  fi
  unpack_debian postgresql || return 1
  for program in "$servers"/postgresql/usr/lib/postgresql/*/bin/{initdb,pg_ctl,pg_dump,pg_restore}; do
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
