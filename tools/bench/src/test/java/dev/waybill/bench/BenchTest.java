package dev.waybill.bench;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.waybill.testing.MySqlServer;
import dev.waybill.testing.PostgresServer;
import dev.waybill.testing.TestDatabase;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs the benchmark tiny, to keep it working. It says nothing about speed, so its runs may wait side by side. */
@Execution(ExecutionMode.CONCURRENT)
class BenchTest {

    private static final String TINY = "--quick --json --events=100 --backlog=400 --rounds=1 --warm-up=0 --threads=4"
            + " --snapshot=200ms --watch=1s --jvm-option=-XX:TieredStopAtLevel=1 --jvm-option=-XX:+UseSerialGC"
            + " --jvm-option=-XX:+UnlockDiagnosticVMOptions --jvm-option=-XX:-BytecodeVerificationRemote";

    private final StringWriter out = new StringWriter();
    private final StringWriter err = new StringWriter();

    @Test
    void aQuickRunGivesItsRatiosAndLeavesNoSchema(@TempDir Path folder) throws Exception {
        Path chart = folder.resolve("chart.svg");
        try (TestDatabase db = PostgresServer.shared().newDatabase()) {
            JsonNode report = tiny(db, "--chart=" + chart);

            assertThat(measuredRatios(report))
                    .hasSize(11)
                    .startsWith("publishOverFloor")
                    .endsWith("snapshotSlowdown");
            assertThat(report.get("settings")).hasSize(10);
            // Two inserts and a commit, and a fourth if the pool has to test an idle connection.
            assertThat(median(report, "sustained", "floor", "round trips/event"))
                    .isBetween(3.0, 4.0);
            assertThat(median(report, "sustained", "floor-separate", "round trips/event"))
                    .isBetween(4.0, 5.0);
            assertThat(median(report, "sustained", "floor", "WAL bytes/event")).isPositive();
            assertThat(db.rows("SELECT nspname FROM pg_namespace WHERE nspname LIKE 'waybill%'"))
                    .isEmpty();
            assertThat(db.rows("SELECT tablename FROM pg_tables WHERE schemaname = 'public'"))
                    .isEmpty();
        }

        Path saved = Files.writeString(folder.resolve("saved.json"), "\uFEFF" + out);
        Path again = folder.resolve("again.svg");
        assertThat(run("--from=" + saved, "--chart=" + again)).isZero();
        assertThat(again).hasSameTextualContentAs(chart).content().contains("db-scheduler");
    }

    @Test
    void theMeasuresThatAQuickRunLeavesOutGiveTheOtherRatios() throws Exception {
        try (TestDatabase db = PostgresServer.shared().newDatabase()) {
            JsonNode report = tiny(
                    db,
                    "--only=distant-sustained,distant latency,slow-listener,quiet,jpa",
                    "--contenders=waybill-default,waybill-jpa,modulith");

            assertThat(measuredRatios(report))
                    .containsExactly(
                            "distantLatencyInRoundTrips",
                            "distantThreeNodesOverOne",
                            "slowListenerFourNodesOverOne",
                            "quietWalOverOneListener",
                            "jpaSustainedOverModulith");
            assertThat(median(report, "distant latency", "waybill-default", "ms/round trip"))
                    .isGreaterThan(2);
            // Ten connections, each with four calls of 100 ms that end in the window of a third of a second.
            assertThat(median(report, "slow-listener", "waybill-default", "events/s"))
                    .isLessThanOrEqualTo(10 * 4 * 3);
        }
    }

    @Test
    void theMeasuresThatMustBeNamedRun() throws Exception {
        try (TestDatabase db = PostgresServer.shared().newDatabase()) {
            JsonNode report = tiny(db, "--only=scale,distant-drain,external,pruning,operations,subjects", "--one-node");

            assertThat(measuredRatios(report)).isEmpty();
            assertThat(median(report, "scale", "10x subscriptions", "MB of live heap"))
                    .isPositive();
            assertThat(median(report, "distant drain", "waybill-grouped", "events/s"))
                    .isPositive();
            assertThat(report.get("figures").findValuesAsText("contender")).noneMatch(name -> name.endsWith("nodes"));
            assertThat(report.get("figures").findValuesAsText("measure")).contains("external", "pruning", "operations");
            assertThat(median(report, "subjects cost", "waybill", "round trips, new subject"))
                    .isEqualTo(median(report, "subjects cost", "waybill", "round trips, keyring") + 2);
        }
    }

    @Test
    void theMeasureOfEndpointsRuns() throws Exception {
        try (TestDatabase db = PostgresServer.shared().newDatabase()) {
            assertThat(median(tiny(db, "--only=endpoints"), "endpoints", "waybill-tenth-dead", "events/s"))
                    .isPositive();
        }
    }

    @Test
    void theMeasuresOfTenantsRunAndLeaveNoDatabase() throws Exception {
        try (TestDatabase db = PostgresServer.shared().newDatabase()) {
            JsonNode report =
                    tiny(db, "--only=fairness-grouped,databases", "--tenant-backlog=2000", "--tenant-databases=2");

            assertThat(measuredRatios(report)).contains("tenantDrainOverNoTenants");
            assertThat(median(report, "databases", "waybill-all", "threads, one hanging"))
                    .isPositive();
            assertThat(db.rows("SELECT datname FROM pg_database WHERE datname LIKE 'waybill%'"))
                    .isEmpty();
        }
    }

    /** Few measures, since each costs a migration. */
    @Test
    void itRunsOnMariaDbWithoutPeersAndLeavesNoDatabase() throws Exception {
        try (TestDatabase db = MySqlServer.mariadb().newDatabase()) {
            JsonNode report = tiny(db, "--only=sustained,drain,latency,jpa,pruning,operations");

            assertThat(measuredRatios(report)).containsExactly("groupedDrainOverFloor", "mysqlSustainedOverFloor");
            assertThat(report.at("/setup/times").asText()).contains("no commit times");
            assertThat(db.rows("SHOW DATABASES LIKE '%bench%'")).isEmpty();
            assertThat(db.rows("SHOW TABLES")).isEmpty();
        }
    }

    @ParameterizedTest
    @CsvSource({
        "'--only=publish,relay', 'need --broker, --rabbitmq or --kafka'",
        "--cdc, Give --broker",
        "--backlog=5, --backlog must be",
        "--tenant-databases=1, --tenant-databases must be",
        "--watch=200ms, --watch must be",
        "--threads=0, --threads must be",
        "--contenders=quartz, 'There are: floor, floor-separate, waybill'",
        "--only=snapshot --contenders=gruelbox, None of these contenders",
        "--only=publish --chart=chart.svg, none of them is to run",
        "--chart=no/such/folder/chart.svg, a folder that exists",
        "--from=pom.xml --chart=chart.svg, pom.xml is not JSON",
        "--database=mysql --url=postgres://127.0.0.1/shop, Give one of them",
        "--kafka=nowhere, HOST:PORT",
        "--rabbitmq=http://me:secret@127.0.0.1, amqp://"
    })
    void aWrongOptionIsNamed(String options, String message) {
        assertThat(run(options.split(" "))).isEqualTo(2);
        assertThat(err.toString()).contains(message).doesNotContain("secret");
    }

    private JsonNode tiny(TestDatabase db, String... options) throws Exception {
        int status = run(Stream.of(TINY.split(" "), new String[] {"--url=" + db.url()}, options)
                .flatMap(Stream::of)
                .toArray(String[]::new));

        assertThat(status).as(err.toString()).isZero();
        return new ObjectMapper().readTree(out.toString());
    }

    private static List<String> measuredRatios(JsonNode report) {
        assertThat(report.get("ratios"))
                .allMatch(ratio -> ratio.isNull() || (ratio.asDouble() > 0 && Double.isFinite(ratio.asDouble())));
        return report.get("ratios")
                .propertyStream()
                .filter(ratio -> !ratio.getValue().isNull())
                .map(Map.Entry::getKey)
                .toList();
    }

    private static double median(JsonNode report, String measure, String contender, String unit) {
        return report.get("figures")
                .valueStream()
                .filter(figure -> figure.get("measure").asText().equals(measure)
                        && figure.get("contender").asText().equals(contender)
                        && figure.get("unit").asText().equals(unit))
                .findFirst()
                .orElseThrow()
                .get("median")
                .asDouble();
    }

    private int run(String... arguments) {
        return Bench.commandLine()
                .setOut(new PrintWriter(out))
                .setErr(new PrintWriter(err))
                .execute(arguments);
    }
}
