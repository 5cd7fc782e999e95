package dev.waybill.demo;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.waybill.Migrations;
import dev.waybill.testing.PostgresServer;
import dev.waybill.testing.TestDatabase;
import dev.waybill.testing.Wait;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Runs with {@code --url}. */
class GivenDatabaseTest {

    private static final String DEMO_SCHEMAS = "SELECT nspname FROM pg_namespace WHERE nspname LIKE 'waybill_demo_%'";

    @AutoClose
    private final TestDatabase database = PostgresServer.shared().newDatabase();

    @Test
    void withoutAnOutboxKillsLoseEvents() throws Exception {
        // Most kills lose an event. Twelve leave luck no chance worth counting.
        try (DemoProcess demo = new DemoProcess("--url", database.url(), "--naive", "--kills", "12", "--json")) {
            assertThat(demo.exitStatus()).isEqualTo(1);

            JsonNode result = demo.json();
            assertThat(result.has("problem")).isFalse();
            assertThat(result.required("published").asInt()).isEqualTo(2000);
            assertThat(result.required("lost").asInt()).isPositive();
        }
    }

    @Test
    void withoutAnOutboxOnlyKillsLoseEvents() throws Exception {
        try (DemoProcess demo =
                new DemoProcess("--url", database.url(), "--naive", "--events", "200", "--kills", "0", "--json")) {
            demo.exitStatus();

            assertThat(demo.json().required("applied").asInt()).isEqualTo(200);
        }
    }

    @Test
    void oneEventTakesEveryKillAndTheUsersTablesAreLeftAlone() throws Exception {
        database.execute("CREATE TABLE account AS SELECT 'mine' AS code");
        Migrations.defaults().apply(database.pool(1));
        String url = database.url() + "&currentSchema=public";

        try (DemoProcess demo = new DemoProcess("--url", url, "--events", "1", "--kills", "4", "--json")) {
            assertThat(demo.exitStatus()).as(demo.err()).isZero();
            assertThat(demo.json().required("applied").asInt()).isEqualTo(1);
            assertThat(demo.json().required("kills").asInt()).isEqualTo(4);
        }

        assertThat(database.rows("SELECT * FROM account")).containsExactly("mine");
        assertThat(database.rows(
                        "SELECT (SELECT count(*) FROM waybill_log), (SELECT count(*) FROM waybill_subscription)"))
                .containsExactly("0 0");
        assertThat(database.rows(DEMO_SCHEMAS)).isEmpty();
    }

    @Test
    void aStopSignalEndsTheWorkersWhoNeverShowedThePassword() throws Exception {
        try (DemoProcess demo =
                new DemoProcess("--url", database.url() + "&password=hunter2", "--events", "20000", "--kills", "0")) {
            Wait.until(() -> demo.out().contains("published"));
            List<ProcessHandle> workers = demo.handle().children().toList();
            assertThat(workers)
                    .hasSize(Fleet.SIZE)
                    .allSatisfy(worker -> assertThat(commandLine(worker))
                            .contains(Worker.class.getName())
                            .doesNotContain("hunter2"));

            demo.handle().destroy();

            assertThat(demo.exitStatus()).isNotZero();
            assertThat(workers).noneMatch(ProcessHandle::isAlive);
            assertThat(demo.out() + demo.err()).contains("Interrupted").doesNotContain("hunter2");
            assertThat(database.rows(DEMO_SCHEMAS)).isEmpty();
        }
    }

    @Test
    void aRunThatIsStuckEndsWithTheAudit() throws Exception {
        // Nobody can take the last task. That is arranged as its table is made, so no worker can get there first.
        database.execute("""
                CREATE FUNCTION keep_row() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NULL; END';
                CREATE FUNCTION keep_last_task() RETURNS event_trigger LANGUAGE plpgsql AS $$
                BEGIN
                    IF EXISTS (SELECT FROM pg_event_trigger_ddl_commands() WHERE object_identity LIKE '%.demo_task') THEN
                        CREATE TRIGGER stuck BEFORE DELETE ON demo_task
                        FOR EACH ROW WHEN (OLD.number = 200) EXECUTE FUNCTION public.keep_row();
                    END IF;
                END $$;
                CREATE EVENT TRIGGER stuck ON ddl_command_end WHEN TAG IN ('CREATE TABLE')
                EXECUTE FUNCTION keep_last_task()""");

        try (DemoProcess demo = new DemoProcess(
                "--url", database.url(), "--events", "200", "--kills", "0", "--patience", "3", "--keep")) {
            assertThat(demo.exitStatus()).isEqualTo(1);
            assertThat(demo.out()).contains("events published", "Nothing moved for 3 s.");
            assertThat(database.rows(DEMO_SCHEMAS)).hasSize(1);
        }
    }

    /** Asks ps, because Java cuts a long command line short. */
    private static String commandLine(ProcessHandle process) throws IOException {
        Process ps = new ProcessBuilder("ps", "-ww", "-o", "args=", "-p", String.valueOf(process.pid())).start();
        return new String(ps.getInputStream().readAllBytes(), UTF_8);
    }
}
