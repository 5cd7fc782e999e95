# The API that japicmp compares this checkout's with: that of the commit in the root pom's waybill.apiBaseline.

api_baseline() {
  sed -n 's|.*<waybill.apiBaseline>\(.*\)</waybill.apiBaseline>.*|\1|p' pom.xml
}

# Builds a commit's jars, unless it has already, and prints their folder. Each is named ARTIFACT.jar.
baseline_jars() (
  commit=$(git rev-parse --verify --quiet "$1^{commit}") || {
    echo "waybill.apiBaseline in pom.xml is '$1', which is no commit of this clone. Fetch it, or write none." >&2
    exit 1
  }
  jars=$PWD/target/api-baseline/$commit
  if [ ! -d "$jars" ]; then
    echo "Building the API baseline, $1." >&2
    work=$(mktemp -d) && trap 'rm -rf "$work"' EXIT
    mkdir -p "$work/jars" "$(dirname "$jars")" || exit 1
    git archive "$commit" | tar -x -C "$work" && cd "$work" || exit 1
    modules=$(printf '%s,' waybill-*/)
    ./mvnw --batch-mode --quiet --threads 2 --projects "${modules%,}" --also-make package -Dmaven.test.skip >&2 || exit 1
    version=$(sed -n 's|^  <version>\(.*\)</version>.*|\1|p' pom.xml)
    for jar in waybill-*/target/*-"$version".jar; do
      cp "$jar" "jars/$(basename "$jar" "-$version.jar").jar" || exit 1
    done
    mv jars "$jars" || exit 1
  fi
  echo "$jars"
)

# Gives each module that the commit has its jar from then, where the root pom's api-check profile looks for it.
place_baseline_jars() {
  local jars jar module
  jars=$(baseline_jars "$1") || return 1
  rm -f waybill-*/target/api-baseline.jar
  for jar in "$jars"/*.jar; do
    module=$(basename "$jar" .jar)
    [ -f "$module/pom.xml" ] || { echo "The API baseline has $module, and this checkout does not." >&2 && return 1; }
    mkdir -p "$module/target" && cp "$jar" "$module/target/api-baseline.jar" || return 1
  done
}
