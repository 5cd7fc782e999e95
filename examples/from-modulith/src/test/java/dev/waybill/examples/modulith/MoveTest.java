package dev.waybill.examples.modulith;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.Failures;
import dev.waybill.Operations;
import dev.waybill.Waybill;
import dev.waybill.examples.modulith.after.Handover;
import dev.waybill.testing.PostgresServer;
import dev.waybill.testing.TestDatabase;
import dev.waybill.testing.Wait;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.boot.Banner;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;

/** The steps of docs/spring/moving.md, as a rolling deployment. */
class MoveTest {

    private static final String INCOMPLETE = "SELECT count(*) FROM event_publication WHERE completion_date IS NULL";
    private static final String NO_REGISTRY = "spring.autoconfigure.exclude="
            + "org.springframework.modulith.events.config.EventPublicationAutoConfiguration,"
            + "org.springframework.modulith.events.jdbc.JdbcEventPublicationAutoConfiguration";

    private final TestDatabase database = PostgresServer.shared().newDatabase();

    @BeforeEach
    void createTables() throws IOException {
        try (InputStream schema = getClass().getResourceAsStream("schema.sql")) {
            database.execute(new String(schema.readAllBytes(), UTF_8));
        }
    }

    @AfterEach
    void dropDatabase() {
        database.close();
    }

    @Test
    void everyOrderHasItsEffectsOnceThoughPublicationsWereIncompleteAtTheSwitch() {
        // Order 1 fails in one listener, 2 in the other, and 3 in both. Order 4 goes on failing after the move.
        database.execute("ALTER TABLE ledger ADD CONSTRAINT outage CHECK (order_id NOT IN (1, 3))");
        database.execute("ALTER TABLE loyalty ADD CONSTRAINT outage CHECK (order_id NOT IN (2, 3))");
        database.execute("ALTER TABLE loyalty ADD CONSTRAINT bug CHECK (order_id <> 4)");

        try (var before = start(dev.waybill.examples.modulith.before.Shop.class, "waybill.enabled=false")) {
            var oldOrders = before.getBean(dev.waybill.examples.modulith.before.Orders.class);
            place(1, 10, oldOrders::place);

            try (var after = start(dev.waybill.examples.modulith.after.Shop.class, "waybill.retry.attempts=1")) {
                var newOrders = after.getBean(dev.waybill.examples.modulith.after.Orders.class);
                var both = CompletableFuture.runAsync(() -> place(11, 30, oldOrders::place));
                place(31, 50, newOrders::place);
                both.join();
                before.close();
                assertThat(database.number(INCOMPLETE)).isGreaterThanOrEqualTo(5);
                assertThat(database.number("SELECT count(*) FROM event_publication"))
                        .isEqualTo(2 * 30);

                database.execute("ALTER TABLE ledger DROP CONSTRAINT outage");
                database.execute("ALTER TABLE loyalty DROP CONSTRAINT outage");
                handOver(after.getBean(Handover.class));
                retryTheOneThatFails(after.getBean(Waybill.class).operations());
            }
        }

        assertEachOrderHadItsEffectsOnce(50);
    }

    /** Without its registry, Modulith's annotation is an asynchronous {@code @TransactionalEventListener}. */
    @Test
    void plainTransactionalListenersNeedNoHandover() {
        try (var before = start(dev.waybill.examples.modulith.before.Shop.class, "waybill.enabled=false", NO_REGISTRY);
                var after = start(dev.waybill.examples.modulith.after.Shop.class, NO_REGISTRY)) {
            place(1, 20, before.getBean(dev.waybill.examples.modulith.before.Orders.class)::place);
            place(21, 40, after.getBean(dev.waybill.examples.modulith.after.Orders.class)::place);
            before.close();
            awaitDelivery(after.getBean(Waybill.class).operations());
        }

        assertThat(database.rows("SELECT to_regclass('event_publication')")).containsExactly("null");
        assertEachOrderHadItsEffectsOnce(40);
    }

    @Test
    void theManualShowsThisCode() throws IOException {
        StringBuilder code = new StringBuilder();
        for (String name : List.of("OrderPlaced", "Listeners", "Handover")) {
            code.append(Files.readString(Path.of("src/main/java/dev/waybill/examples/modulith/after", name + ".java")));
        }
        Matcher blocks = Pattern.compile("(?s)```java\n(.*?)```")
                .matcher(Files.readString(Path.of("../../docs/spring/moving.md")));

        assertThat(blocks.results().map(block -> block.group(1)))
                .hasSize(3)
                .allSatisfy(block -> assertThat(code).containsIgnoringWhitespaces(block));
    }

    private void assertEachOrderHadItsEffectsOnce(int orders) {
        assertThat(database.number("SELECT count(*) FROM purchase_order")).isEqualTo(orders);
        assertThat(database.rows("SELECT * FROM ledger ORDER BY 1"))
                .isEqualTo(database.rows("SELECT * FROM purchase_order ORDER BY 1"));
        assertThat(database.rows("SELECT * FROM loyalty ORDER BY 1"))
                .isEqualTo(database.rows("SELECT id, floor(amount) FROM purchase_order ORDER BY 1"));
    }

    private void handOver(Handover handover) {
        long incomplete = database.number(INCOMPLETE);
        database.execute("""
                INSERT INTO event_publication (id, listener_id, event_type, serialized_event, publication_date)
                VALUES (gen_random_uuid(), 'forgotten', 'x', '{}', now())""");
        assertThatThrownBy(handover::run).hasMessage("No listener takes over from forgotten");
        database.execute("DELETE FROM event_publication WHERE listener_id = 'forgotten'");

        // Twice at once, as when two instances run it.
        var rival = CompletableFuture.supplyAsync(handover::run);
        assertThat(handover.run() + rival.join()).isEqualTo(incomplete);
        assertThat(database.number(INCOMPLETE)).isZero();
    }

    private void retryTheOneThatFails(Operations operations) {
        Wait.until(() -> operations.failed("loyalty", 10).size() == 1);
        database.execute("ALTER TABLE loyalty DROP CONSTRAINT bug");
        assertThat(operations.retry(Failures.of("loyalty"))).isEqualTo(1);
        awaitDelivery(operations);
    }

    private static void awaitDelivery(Operations operations) {
        Wait.until(() -> operations.status().subscriptions().stream().allMatch(each -> each.backlog() == 0));
    }

    private ConfigurableApplicationContext start(Class<?> release, String... properties) {
        return new SpringApplicationBuilder(release)
                .bannerMode(Banner.Mode.OFF)
                .properties(
                        "spring.datasource.url=" + database.url(),
                        "spring.modulith.events.jdbc.schema-initialization.enabled=true",
                        "spring.task.execution.shutdown.await-termination=true",
                        "spring.task.execution.shutdown.await-termination-period=60s")
                .properties(properties)
                .run();
    }

    private static void place(int first, int last, BiConsumer<Integer, BigDecimal> orders) {
        IntStream.rangeClosed(first, last).forEach(id -> orders.accept(id, new BigDecimal(id + ".50")));
    }
}
