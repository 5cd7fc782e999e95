# The launcher reads this with the crash test's arguments. It gets the servers that they name, as ./test does.

# shellcheck source=scripts/servers.sh
source "$root/scripts/servers.sh"

# The command itself says what is missing.
provide() {
  local variable=WAYBILL_TEST_$1
  export "$variable=${!variable:-$("$2" || true)}"
}

for argument in "$@"; do
  case $(echo "${argument#*=}" | tr '[:upper:]' '[:lower:]') in
    postgres) provide POSTGRES get_postgres ;;
    mysql) provide MYSQL get_mysql ;;
    mariadb) provide MARIADB get_mariadb ;;
    rabbitmq) provide RABBITMQ get_rabbitmq ;;
  esac
  case $argument in
    --database*) provide FAKETIME get_faketime ;;
  esac
done
