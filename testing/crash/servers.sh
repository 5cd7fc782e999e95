# The launcher reads this with the crash test's arguments. It gets the servers that they name, as ./test does.

# shellcheck source=scripts/servers.sh
source "$root/scripts/servers.sh"

for argument in "$@"; do
  case $(echo "${argument#*=}" | tr '[:upper:]' '[:lower:]') in
    postgres) provide POSTGRES get_postgres ;;
    mysql) provide MYSQL get_mysql ;;
    mariadb) provide MARIADB get_mariadb ;;
    rabbitmq) provide RABBITMQ get_rabbitmq ;;
    --pgbouncer) provide PGBOUNCER get_pgbouncer ;;
  esac
  case $argument in
    --database*) provide FAKETIME get_faketime ;;
  esac
done
