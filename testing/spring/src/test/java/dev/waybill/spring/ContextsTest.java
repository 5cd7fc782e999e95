package dev.waybill.spring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.Guards;
import dev.waybill.Inbox;
import dev.waybill.IncomingMessage;
import dev.waybill.Intake;
import dev.waybill.Operations;
import dev.waybill.SetupException;
import dev.waybill.Waybill;
import dev.waybill.spring.bank.Posted;
import dev.waybill.spring.testing.App;
import dev.waybill.testing.PostgresServer;
import dev.waybill.testing.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.springframework.boot.Banner;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.transaction.support.TransactionTemplate;

/** A context that has children, and one that starts again. */
class ContextsTest {

    private static TestDatabase database;
    private static ConfigurableApplicationContext app;
    private static Waybill waybill;

    @ImportAutoConfiguration(WaybillAutoConfiguration.class)
    static class Child {}

    static class Listening {
        @WaybillListener("below")
        void on(Posted posted) {}
    }

    @BeforeAll
    static void start() {
        database = PostgresServer.shared().newDatabase();
        app = App.on(database)
                .bean(
                        WaybillCustomizer.class,
                        builder -> builder.inbox(Inbox.named("shop")
                                .id(Inbox.Field.json("/id"))
                                .type(Inbox.Field.constant("shop.changed"))))
                .run();
        waybill = app.getBean(Waybill.class);
    }

    @AfterAll
    static void stop() {
        app.close();
        database.close();
    }

    @Test
    void aChildPublishesOnceAndLeavesItsParentsNodeOpen() {
        try (var child = child().run()) {
            assertPublishesOnce(child);
        }

        assertThat(waybill.health().problems()).isEmpty();
    }

    @Test
    void aChildKeepsItsOwnWaybillAndItsSpringEventsGoToTheParent() {
        try (Waybill own = Waybill.builder(database.pool(2))
                        .prefix("own_")
                        .publishOnly()
                        .start();
                var child = child().initializers((GenericApplicationContext context) ->
                                context.registerBean("own", Waybill.class, () -> own))
                        .run()) {
            assertThat(child.getBean(Waybill.class)).isSameAs(own);
            assertPublishesOnce(child);
        }
    }

    @Test
    void aChildsListenerStopsItsStart() {
        assertThatThrownBy(() -> child().sources(Listening.class).run())
                .isInstanceOf(SetupException.class)
                .hasMessageContainingAll("Listening.on()", "parent context");
    }

    @Test
    void whatABeanHasKeptWorksAfterARestart() throws SQLException {
        Intake intake = waybill.intake("shop");
        Operations operations = waybill.operations();
        Operations asAda = operations.as("ada");
        Guards guards = waybill.guards();

        app.stop();
        app.start();

        byte[] body = "{\"id\": \"1\"}".getBytes(UTF_8);
        assertThat(intake.accept(IncomingMessage.of(Map.of(), Map.of(), "application/json", body)))
                .isEqualTo(Intake.Outcome.STORED);
        assertThat(operations.takeIn(1)).isEmpty();
        assertThat(asAda.takeIn(1)).isEmpty();
        try (Connection connection = database.begin()) {
            assertThat(guards.claim(connection, "till", "shop", "1")).isTrue();
        }
    }

    @Test
    void wrongNamesAreRefusedAtOnce() {
        assertThatIllegalArgumentException().isThrownBy(() -> waybill.intake("none"));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> waybill.operations().as(""));
    }

    private static SpringApplicationBuilder child() {
        return new SpringApplicationBuilder(Child.class)
                .parent(app)
                .web(WebApplicationType.NONE)
                .bannerMode(Banner.Mode.OFF)
                .registerShutdownHook(false);
    }

    private static void assertPublishesOnce(ConfigurableApplicationContext child) {
        String count = "SELECT (SELECT count(*) FROM waybill_log) + count(*) FROM waybill_outbox";
        long before = database.number(count);

        app.getBean(TransactionTemplate.class).executeWithoutResult(status -> child.publishEvent(new Posted("a", "b")));

        assertThat(database.number(count)).isEqualTo(before + 1);
    }
}
