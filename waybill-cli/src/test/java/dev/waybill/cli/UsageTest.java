package dev.waybill.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class UsageTest {

    @Test
    void helpListsTheCommandsAndTheirOptions() {
        assertThat(Invocation.of("--help").out()).contains("migrate");
        assertThat(Invocation.of("migrate", "--help").out()).contains("--print", "--check", "--url", "WAYBILL_URL");
    }

    @Test
    void theVersionComesFromTheBuild() {
        assertThat(Invocation.of("--version").out()).containsPattern("^waybill \\d+\\.\\d+\\.\\d+");
    }

    @Test
    void aCommandIsRequired() {
        Invocation.of().assertRefused(2, "Name a command");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            migrat                                          | Did you mean migrate?
            migrate                                         | Give --url, or set WAYBILL_URL
            migrate --chek                                  | Did you mean --check?
            prune --tenant acme                             | Unknown option --tenant
            subscriptions remove ledger --tenant acme       | Unknown option --tenant
            subscriptions pause --all --tenant=             | cannot be paused apart
            migrate --url                                   | Missing required parameter
            migrate --print --check                         | not both
            migrate --print --prefix Upper                  | cannot use the prefix
            migrate --print --schema a;b                    | cannot use the schema
            migrate --print --database oracle               | postgres, mysql or mariadb
            migrate --database mysql                        | goes with --print
            migrate --url jdbc:mysql://127.0.0.1:x/shop     | jdbc:mysql://HOST:PORT/NAME
            migrate --url jdbc:sqlite:shop                  | jdbc:postgresql://HOST:PORT/NAME
            migrate --url jdbc:postgresql://127.0.0.1:x/db  | jdbc:postgresql://HOST:PORT/NAME
            """)
    void wrongUsageGetsOneLine(String arguments, String explanation) {
        Invocation.of(arguments.split(" ")).assertRefused(2, explanation);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "migrate --url postgres://me:hunter2@127.0.0.1:x/shop",
                "migrate --url postgres://me:hunter2%@127.0.0.1/shop",
                "migrate --url oracle://me:hunter2@127.0.0.1/shop",
                "migrate --url jdbc:postgresql://me:hunter2@127.0.0.1/shop",
                "migrate --url jdbc:postgresql://127.0.0.1:x/shop?password=hunter2",
                "migrate jdbc:postgresql://127.0.0.1/shop?password=hunter2",
                "migrate postgres://me:hunter2@127.0.0.1/shop",
                "migrate --url jdbc:mysql://me:hunter2@127.0.0.1/shop",
                "migrate --url jdbc:mysql://127.0.0.1/shop?password=hunter2%",
                "migrate --url jdbc:mariadb://127.0.0.1/shop;password=hunter2",
                "migrate --url jdbc:mariadb://127.0.0.1/shop?sslMode=x&password=hunter2",
                "migrate postgres://me:hunter2==@127.0.0.1/shop",
                "migrate -phunter2",
                "migrate --password hunter2",
                "migrate --password=hunter2",
                "migrate --schema --url=jdbc:postgresql://127.0.0.1/shop?password=hunter2"
            })
    void aMistakeDoesNotEchoThePassword(String arguments) {
        Invocation run = Invocation.of(arguments.split(" "));

        assertThat(run.status()).isEqualTo(2);
        assertThat(run.out() + run.err()).hasLineCount(1).doesNotContain("hunter2");
    }

    @Test
    void anUnreachableDatabaseIsAFailure() throws IOException {
        // It accepts connections and never answers.
        try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            String address = "jdbc:postgresql://127.0.0.1:" + silent.getLocalPort() + "/shop";
            Invocation run = Invocation.of("migrate", "--url", address + "?password=hunter2&loginTimeout=1");

            run.assertRefused(1, "Could not connect to " + address + ": ");
            assertThat(run.err()).doesNotContain("hunter2");
        }
    }
}
