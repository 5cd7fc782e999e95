package dev.waybill.cli.failed;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.waybill.cli.Invocation;
import dev.waybill.cli.Shop;
import dev.waybill.testing.MySqlServer;
import dev.waybill.testing.PostgresServer;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FailedCommandsTest {

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aPersonFindsAGroupRetriesOneThenAllAndSkipsTheRest(boolean postgres) throws IOException {
        try (Shop shop = new Shop(postgres ? PostgresServer.shared() : MySqlServer.mariadb())) {
            assertThat(shop.run("status").status()).isZero();
            shop.publish("bad1", "a", "No account 1");
            shop.publish("behind", "a", "{}");
            shop.publish("bad2", "b", "No account 22");
            shop.publish("bad3", "c", "Period closed");

            Invocation status = shop.run("status");
            assertThat(status.status()).isEqualTo(1);
            assertThat(status.out())
                    .containsPattern("ledger +has FAILED +1 +\\d+s +0 +1 +3")
                    .contains("waybill failed list --subscription ledger");
            assertThat(shop.json("status").at("/subscriptions/0/failed").asInt())
                    .isEqualTo(3);
            assertThat(shop.run("trace behind").out())
                    .containsPattern("ledger +waiting +behind bad1")
                    .contains("waybill trace bad1");

            JsonNode group = shop.json("failed list").at("/groups/0");
            String name = group.required("group").asText();
            assertThat(group.required("error").asText()).endsWith("No account #");
            assertThat(shop.run("failed list").out()).containsPattern(name + " +ledger +2 +1 ");
            assertThat(shop.json("failed list --group " + name).findValuesAsText("id"))
                    .containsExactly("bad1", "bad2");
            assertThat(shop.run("failed show --group " + name).out())
                    .contains("No account 1", "at dev.waybill.cli.Shop", "failed retry --subscription ledger bad1");

            shop.broken.set(false);
            assertThat(shop.json("failed retry --group " + name + " --limit 1 --yes")
                            .required("retried")
                            .asInt())
                    .isEqualTo(1);
            shop.awaitPosted("bad1", "behind");
            assertThat(shop.run("failed skip --error Period --yes --as ada --reason", "Done by hand")
                            .out())
                    .startsWith("Skipped 1 event.");
            assertThat(shop.run("failed retry --subscription ledger --all --yes")
                            .out())
                    .startsWith("Retried 1 event.");
            shop.awaitPosted("bad1", "behind", "bad2");

            assertThat(shop.run("trace bad3").out()).containsPattern("skipped .* by ada: Done by hand");
            assertThat(shop.json("actions").findValuesAsText("action")).containsExactly("retry", "skip", "retry");
            assertThat(shop.run("status").status()).isZero();
            assertThat(shop.run("failed list").out()).isEqualToIgnoringNewLines("No FAILED events.");
        }
    }

    @Test
    void nothingIsTouchedThatWasNotAgreedTo() throws IOException {
        try (Shop shop = new Shop(PostgresServer.shared())) {
            shop.publish("bad1", "a", "x");
            shop.publish("bad2", "b", "x");
            String skipAll = "failed skip --all --reason test";

            shop.run(skipAll).assertRefused(2, "This will skip 2 FAILED events in ledger.");
            shop.run("failed retry --subscription ledger --yes").assertRefused(2, "Say which events");
            shop.run("failed retry bad1 typo --yes").assertRefused(1, "has the id typo");
            shop.run("failed retry --subscription leger --all --yes").assertRefused(2, "no subscription named");
            shop.run("failed retry --group 00000000 --yes").assertRefused(1, "in the group");
            assertThat(shop.json(skipAll + " --yes --dry-run")).hasToString("{\"dryRun\":true,\"skipped\":2}");
            assertThat(shop.json("failed retry --until 1h --yes")
                            .required("retried")
                            .asInt())
                    .isZero();
            for (String answer : List.of("", "\n", "no\n", "yesterday\n")) {
                assertThat(shop.answering(answer, skipAll).status()).isEqualTo(1);
            }
            assertThat(shop.json("actions").required("actions")).isEmpty();

            InputStream slowYes = new FilterInputStream(new ByteArrayInputStream("y\n".getBytes(UTF_8))) {
                @Override
                public int read(byte[] buffer, int offset, int length) throws IOException {
                    shop.publish("bad-while-asking", "c", "x");
                    return super.read(buffer, offset, length);
                }
            };
            Invocation agreed =
                    Invocation.run(shop.environment(), slowYes, true, new ByteArrayOutputStream(), skipAll.split(" "));

            assertThat(agreed.out()).startsWith("Skipped 2 events.");
            assertThat(shop.json("failed list --events").findValuesAsText("id")).containsExactly("bad-while-asking");
        }
    }
}
