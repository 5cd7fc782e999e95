# javac loads Error Prone and NullAway afresh for each compilation, unless they are on the class path of Maven's own JVM.
# With them there, the checks take two fifths less time. mvn has no option for that, so this starts its JVM instead.

# Sets the array checking_maven to that command. The argument is a folder for a temporary file.
prepare_checking_maven() {
  local output home
  output=$(./mvnw --batch-mode --quiet --show-version --non-recursive -Pcheckers dependency:build-classpath \
    -DincludeScope=runtime "-Dmdep.outputFile=$1/checkers") || { echo "$output" >&2 && return 1; }
  home=$(sed -n 's/^Maven home: //p' <<<"$output")
  # shellcheck disable=SC2206 # MAVEN_OPTS and MAVEN_ARGS are lists of words.
  checking_maven=("${JAVA_HOME:+$JAVA_HOME/bin/}java" @.mvn/jvm.config $MAVEN_OPTS
    -classpath "$(echo "$home"/boot/plexus-classworlds-*.jar):$(cat "$1/checkers")"
    "-Dclassworlds.conf=$home/bin/m2.conf" "-Dmaven.home=$home" "-Dmaven.multiModuleProjectDirectory=$PWD"
    org.codehaus.plexus.classworlds.launcher.Launcher ${MAVEN_ARGS:-})
}
