package dev.waybill.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.testing.MySqlServer;
import dev.waybill.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MigrateMySqlTest {

    private static final String PASSWORD = "hunter2&%+";

    @Test
    void mysqlTakesItsDefaultKindOfPasswordOverTls() {
        try (TestDatabase database = MySqlServer.mysql().newDatabase()) {
            Map<String, String> user = newUser(database);

            Invocation.in(user, "migrate", "--url", url("mariadb", database))
                    .assertRefused(2, "allowPublicKeyRetrieval=true");
            Invocation.in(user, "migrate", "--url", url("mysql", database) + "?sslMode=VERIFY_IDENTITY")
                    .assertRefused(1, "Could not connect");
            Invocation.in(user, "migrate", "--check", "--url", url("mysql", database))
                    .assertRefused(1, "not installed");
            assertThat(Invocation.in(user, "migrate", "--url", url("mysql", database))
                            .out())
                    .startsWith("Applied");
            assertThat(Invocation.in(user, "migrate", "--check", "--url", url("mysql", database))
                            .out())
                    .startsWith("The schema fits");
        }
    }

    @Test
    void printedSqlInstallsTheSchemaOnMariaDb(@TempDir Path folder) throws IOException {
        try (TestDatabase database = MySqlServer.mariadb().newDatabase()) {
            String sql =
                    Invocation.of("migrate", "--print", "--database", "mariadb").out();
            MySqlServer.mariadb().runScript(database, Files.writeString(folder.resolve("waybill.sql"), sql));

            assertThat(Invocation.of("migrate", "--print", "--url", database.url()))
                    .extracting(Invocation::status, Invocation::out)
                    .containsExactly(0, "");
            Invocation.of("migrate", "--print", "--database", "postgres", "--url", database.url())
                    .assertRefused(2, "another kind");
        }
    }

    @Test
    void aServerWithoutTlsServesOnlyAUrlThatAllowsIt() {
        try (TestDatabase database = MySqlServer.mariadb().newDatabase()) {
            Map<String, String> user = newUser(database);
            String url = url("mysql", database);

            Invocation.in(user, "migrate", "--check", "--url", url).assertRefused(1, "not installed");
            Invocation.in(user, "migrate", "--url", url + "?sslMode=REQUIRED").assertRefused(1, "ssl not enabled");
            Invocation.in(user, "migrate", "--url", url + "x").assertRefused(2, "Access denied");
            Invocation wrong = Invocation.in(user, "migrate", "--url", url + "?password=hunter3");
            wrong.assertRefused(2, "Access denied");
            assertThat(wrong.err()).doesNotContain("hunter");
        }
    }

    private static Map<String, String> newUser(TestDatabase database) {
        String name = "owner_" + database.name();
        database.execute("CREATE USER " + name + " IDENTIFIED BY '" + PASSWORD + "'");
        database.execute("GRANT ALL ON " + database.name() + ".* TO " + name);
        return Map.of("WAYBILL_USER", name, "WAYBILL_PASSWORD", PASSWORD);
    }

    private static String url(String scheme, TestDatabase database) {
        return "jdbc:" + scheme + "://127.0.0.1:" + database.server().port() + "/" + database.name();
    }
}
