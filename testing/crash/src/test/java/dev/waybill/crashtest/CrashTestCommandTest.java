package dev.waybill.crashtest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.waybill.testing.DatabaseServer;
import dev.waybill.testing.PostgresServer;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CrashTestCommandTest {

    private final StringWriter out = new StringWriter();
    private final StringWriter err = new StringWriter();

    @Test
    void aShortSeededRunKeepsEveryPromise() throws Exception {
        System.setProperty(DatabaseServer.DURABLE, "true");
        // Skips the test if there is no such server.
        PostgresServer.shared();

        int status = run("--database postgres --broker kafka --seconds 10 --seed 1 --rate 200 --timeout 3"
                + " --time kill-after-effect --json");

        assertThat(status).as("%s%s", out, err).isZero();
        JsonNode report = new ObjectMapper().readTree(out.toString());
        for (String violation : List.of(
                "lost",
                "vanished",
                "phantom",
                "wrongTenant",
                "duplicated",
                "outOfOrder",
                "unbalanced",
                "valueLost",
                "openedAfterErasure")) {
            assertThat(report.required(violation).asLong()).as(violation).isZero();
        }
        assertThat(report.required("server").asText()).contains("fsync=on");
        assertThat(report.required("published").asLong()).isPositive();
        // The other faults need a running node, which a starved machine may not have in time.
        assertThat(report.required("faults").asLong()).isGreaterThan(1);
        assertThat(report.required("faultsByKind").has("database-crash")).isTrue();
        assertThat(report.requiredAt("/activity/sentSealed").asLong()).isPositive();
        for (String evidence : List.of("erasures", "openedValues", "lateNulls")) {
            assertThat(report.required(evidence).asLong()).as(evidence).isPositive();
        }
        assertThat(report.required("delivered").size()).isEqualTo(6);
        assertThat(report.requiredAt("/resumeMillis/kill-after-effect").asLong())
                .isPositive();
    }

    @Test
    void failoversBehindPgBouncerKeepEveryPromise() throws Exception {
        assumeFalse(System.getenv().getOrDefault("WAYBILL_TEST_PGBOUNCER", "").isEmpty(), "There is no PgBouncer.");

        int status = run("--database postgres --pgbouncer --failover staged,sync --seconds 0 --seed 1 --timeout 3"
                + " --time failover-staged,failover-sync --no-tenants --json");

        assertThat(status).as("%s%s", out, err).isZero();
        JsonNode report = new ObjectMapper().readTree(out.toString());
        assertThat(report.required("faults").asLong()).isEqualTo(2);
        assertThat(report.required("lostInFailover").asLong()).isPositive();
        assertThat(report.required("singleEventDeliveries").asLong()).isPositive();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "--database=oracle",
                "--database=postgres --seconds=-1",
                "--database=postgres --rate=0",
                "--database=postgres --timeout=1",
                "--database=postgres --time=flood",
                "--database=postgres --time=failover-sync",
                "--database=postgres --failover=soon",
                "--database=mysql --pgbouncer=true",
                "--database=postgres --cdc --pgbouncer=true",
                "--database=postgres --deliveries=-1",
                "--database=postgres --cheap-faults=0",
                "--database=postgres --alone --time=kill",
                "--database=postgres --time=broker-restart"
            })
    void wrongUsageNamesTheOption(String arguments) {
        assertThat(run(arguments)).isEqualTo(2);
        assertThat(err.toString().lines().findFirst().orElseThrow())
                .contains(arguments.substring(arguments.lastIndexOf("--"), arguments.lastIndexOf('=')));
        assertThat(out.toString()).isEmpty();
    }

    private int run(String arguments) {
        return CrashTestCommand.commandLine()
                .setOut(new PrintWriter(out))
                .setErr(new PrintWriter(err))
                .execute(arguments.split(" ", -1));
    }
}
