package dev.waybill.demo;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.waybill.testing.MySqlServer;
import dev.waybill.testing.TestDatabase;
import org.junit.jupiter.api.Test;

/** Runs with {@code --url} on MySQL and MariaDB. */
class GivenMySqlTest {

    private static final String DEMO_DATABASES = "SHOW DATABASES LIKE '%waybill_demo%'";

    @Test
    void killsLoseNothingAndTheUsersDatabaseIsLeftAlone() throws Exception {
        try (TestDatabase database = MySqlServer.mysql().newDatabase()) {
            database.execute("CREATE TABLE account AS SELECT 'mine' AS code");
            // No global privilege: only the grant that the manual asks for.
            database.execute("CREATE USER clerk");
            database.execute("GRANT ALL ON `" + database.name() + "%`.* TO clerk");
            String url = database.url().replace("user=root", "user=clerk");

            try (DemoProcess demo = new DemoProcess("--url", url, "--events", "200", "--kills", "2", "--json")) {
                assertThat(demo.exitStatus()).as(demo.err() + demo.out()).isZero();
                assertThat(demo.json().required("applied").asInt()).isEqualTo(200);
                assertThat(demo.json().required("kills").asInt()).isEqualTo(2);
            }

            assertThat(database.rows("SHOW TABLES")).containsExactly("account");
            assertThat(database.rows("SELECT * FROM account")).containsExactly("mine");
            assertThat(database.rows(DEMO_DATABASES)).isEmpty();
        }
    }

    @Test
    void withoutAnOutboxKillsLoseEvents() throws Exception {
        try (TestDatabase database = MySqlServer.mariadb().newDatabase();
                DemoProcess demo = new DemoProcess("--url", database.url(), "--naive", "--kills", "12", "--json")) {
            assertThat(demo.exitStatus()).isEqualTo(1);

            JsonNode result = demo.json();
            assertThat(result.has("problem")).as(demo.out()).isFalse();
            assertThat(result.required("published").asInt()).isEqualTo(2000);
            assertThat(result.required("lost").asInt()).isPositive();
            assertThat(database.rows(DEMO_DATABASES)).isEmpty();
        }
    }
}
