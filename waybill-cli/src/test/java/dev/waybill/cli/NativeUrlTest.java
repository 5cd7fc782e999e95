package dev.waybill.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.Migrations;
import dev.waybill.testing.MySqlServer;
import dev.waybill.testing.PostgresServer;
import dev.waybill.testing.TestDatabase;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NativeUrlTest {

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            postgres://db/shop                                   | jdbc:postgresql://db/shop                      | env | secret
            postgresql://me@db:6432/shop?sslmode=require         | jdbc:postgresql://db:6432/shop?sslmode=require | me  | secret
            postgres://me:p%40ss+1@[::1]:5432,b/my%20shop        | jdbc:postgresql://[::1]:5432,b/my+shop         | me  | p@ss+1
            postgres://me@corp:a@b/c?d#e@db/shop                 | jdbc:postgresql://db/shop                      | me@corp | a@b/c?d#e
            postgres://me:123?x@db/shop                          | jdbc:postgresql://db/shop                      | me  | 123?x
            postgres://db/shop?user=a@b                          | jdbc:postgresql://db/shop?user=a%40b           | env | secret
            postgres://db/shop?target_session_attrs=read-write   | jdbc:postgresql://db/shop?targetServerType=primary | env | secret
            mysql://me:a&b@db:3306/shop?ssl-mode=REQUIRED        | jdbc:mysql://db:3306/shop?sslMode=REQUIRED     | me  | a&b
            mariadb://db/shop?serverSslCert=/etc/ca.pem          | jdbc:mariadb://db/shop?serverSslCert=/etc/ca.pem | env | secret
            """)
    void itIsReadAsItsOwnClientWouldReadIt(String url, String jdbc, String user, String password) {
        Database database = new Database(url, "env", "secret");

        assertThat(List.of(database.url(), database.user(), database.password()))
                .containsExactly(jdbc, user, password);
        assertThat(database).hasToString(jdbc.replaceFirst("\\?.*", ""));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            postgres:///shop                    | Unix sockets
            postgres://db/shop?ssl_mode=require | would ignore the URL's ssl_mode
            mysql://db/shop?ssl-mode=nonsense   | sslMode must be
            """)
    void whatWouldBeIgnoredIsRefused(String url, String explanation) {
        assertThatThrownBy(() -> new Database(url, "", "").dataSource()).hasMessageContaining(explanation);
    }

    @Test
    void aWrongSchemaOrPrefixNamesTheRightOneAndASuggestionKeepsThem() {
        try (TestDatabase db = PostgresServer.shared().newDatabase()) {
            String url = "postgres://postgres:hunter2@127.0.0.1:" + db.server().port() + "/" + db.name();
            Migrations.defaults().inSchema("events").withPrefix("wb_").apply(db.pool(1));

            Invocation.of("status", "--url", url).assertRefused(2, "Did you mean --schema events --prefix wb_?");
            Invocation.of("status", "--url", url + "x").assertRefused(2, "does not exist");
            assertThat(Invocation.of(
                                    "publish",
                                    "a.b",
                                    "{}",
                                    "--id",
                                    "-it's",
                                    "--url",
                                    url,
                                    "--schema",
                                    "events",
                                    "--prefix",
                                    "wb_")
                            .out())
                    .contains("waybill trace --url ... --schema events --prefix wb_ -- '-it'\\''s'")
                    .doesNotContain("hunter2");
        }
    }

    @Test
    void aPasswordInAMySqlUrlNeedsNoEncodingAndIsNeverShown() {
        try (TestDatabase db = MySqlServer.mariadb().newDatabase()) {
            db.execute("CREATE USER native IDENTIFIED BY 'hunter2&+@/'");
            db.execute("GRANT ALL ON " + db.name() + ".* TO native");
            String url = "mysql://native:hunter2&+@/@127.0.0.1:" + db.server().port() + "/" + db.name();

            Invocation.of("status", "--url", url).assertRefused(2, "not installed");
            Invocation wrong = Invocation.of("status", "--url", url.replace("hunter2", "hunter3"));
            wrong.assertRefused(2, "Access denied");
            assertThat(wrong.err()).doesNotContain("hunter");
        }
    }
}
