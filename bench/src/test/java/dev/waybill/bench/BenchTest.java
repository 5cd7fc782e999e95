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
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs the benchmark tiny, to keep it working. It says nothing about speed. */
class BenchTest {

    private static final String TINY = "--quick --json --events=100 --backlog=400 --rounds=1 --warm-up=0 --threads=4"
            + " --snapshot=200ms --jvm-option=-XX:TieredStopAtLevel=1 --jvm-option=-XX:+UseSerialGC";

    private final StringWriter out = new StringWriter();
    private final StringWriter err = new StringWriter();

    @Test
    void everyContenderRunsAndGivesEveryRatioAndLeavesNoSchema(@TempDir Path folder) throws Exception {
        Path chart = folder.resolve("chart.svg");
        try (TestDatabase db = PostgresServer.shared().newDatabase()) {
            JsonNode report = tiny(db, "--chart=" + chart);

            assertThat(report.get("ratios")).hasSize(11).allMatch(ratio -> ratio.asDouble() > 0);
            assertThat(report.get("settings")).hasSize(9);
            // Two inserts and a commit, and a fourth if the pool has to test an idle connection.
            assertThat(median(report, "sustained", "floor", "round trips/event"))
                    .isBetween(3.0, 4.0);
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
    void theMeasuresThatMustBeNamedRun() throws Exception {
        try (TestDatabase db = PostgresServer.shared().newDatabase()) {
            JsonNode report = tiny(db, "--only=scale,distant drain,external,pruning,operations");

            assertThat(report.get("ratios")).hasSize(11).allMatch(JsonNode::isNull);
            assertThat(median(report, "scale", "10x subscriptions", "MB of live heap"))
                    .isPositive();
            assertThat(median(report, "distant drain", "waybill-grouped, 3 nodes", "events/s"))
                    .isPositive();
            assertThat(report.get("figures").findValuesAsText("measure")).contains("external", "pruning", "operations");
        }
    }

    /** Few measures, since each costs a migration. */
    @Test
    void itRunsOnMariaDbWithoutPeersAndLeavesNoDatabase() throws Exception {
        try (TestDatabase db = MySqlServer.mariadb().newDatabase()) {
            JsonNode report = tiny(db, "--only=drain,latency,pruning,operations");

            assertThat(report.at("/ratios/groupedDrainOverFloor").asDouble()).isPositive();
            assertThat(report.at("/ratios/drainOverPeer").isNull()).isTrue();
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
        "--threads=0, --threads must be",
        "--contenders=quartz, 'There are: floor, waybill'",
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

    private JsonNode tiny(TestDatabase db, String option) throws Exception {
        int status = run(Stream.concat(Stream.of(TINY.split(" ")), Stream.of("--url=" + db.url(), option))
                .toArray(String[]::new));

        assertThat(status).as(err.toString()).isZero();
        return new ObjectMapper().readTree(out.toString());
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
