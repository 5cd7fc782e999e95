# The launcher reads this with the benchmark's arguments. It gets the private servers that they need, as ./test does.

# shellcheck source=scripts/servers.sh
source "$root/scripts/servers.sh"

words=" $(echo "$*" | tr '[:upper:]=' '[:lower:] ') "
case $words in
  *' --url '* | *' --from '* | *' --sealing '* | *' --help '*) ;;
  *' --database mysql '*) provide MYSQL get_mysql ;;
  *' --database mariadb '*) provide MARIADB get_mariadb ;;
  *) provide POSTGRES get_postgres ;;
esac
case $words in
  *' --broker '*rabbitmq*) provide RABBITMQ get_rabbitmq ;;
esac
