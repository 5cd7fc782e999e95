package dev.waybill.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.SetupException;
import dev.waybill.Waybill;
import dev.waybill.spring.bank.Journal;
import dev.waybill.spring.bank.Ledger;
import dev.waybill.spring.bank.Posted;
import dev.waybill.spring.testing.App;
import dev.waybill.spring.testing.Feature;
import dev.waybill.testing.PostgresServer;
import dev.waybill.testing.TestDatabase;
import dev.waybill.testing.Wait;
import jakarta.annotation.PostConstruct;
import jakarta.annotation.PreDestroy;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.DependsOn;
import org.springframework.transaction.support.TransactionTemplate;

/** When the node is made, starts to deliver and stops. */
class StartUpTest {

    @AutoClose
    private final TestDatabase database = PostgresServer.shared().newDatabase();

    /** It needs no bean that would wait for the migrations, but for Waybill. */
    static class Greeter {
        private final Waybill waybill;
        List<String> problemsWhileStarting;

        Greeter(Waybill waybill) {
            this.waybill = waybill;
        }

        @PostConstruct
        void hello() {
            say("hello");
            problemsWhileStarting = waybill.health().problems();
        }

        @PreDestroy
        void goodbye() {
            say("goodbye");
        }

        void say(String note) {
            waybill.inTransaction(tx -> waybill.publish(new Posted("greeter", note)));
        }
    }

    /** Both tools refuse or mistake a schema that already has tables, so Waybill's must come second. */
    @ParameterizedTest
    @EnumSource(names = {"FLYWAY", "LIQUIBASE"})
    void beansPublishWhileTheyStartAndStopAndDeliveryRunsInBetween(Feature tool) {
        try (var app = App.on(database, Greeter.class, Ledger.class, Journal.OnJdbc.class)
                .with(tool)
                .properties(
                        "spring.flyway.locations=classpath:startup",
                        "spring.liquibase.change-log=classpath:startup/changelog.yaml")
                .run()) {
            assertThat(app.getBean(Greeter.class).problemsWhileStarting).containsExactly("Delivery has not started.");
            awaitEntries("hello#1");
        }

        assertThat(database.number("SELECT 'entry'::regclass::oid::int8 - 'waybill_log'::regclass::oid::int8"))
                .isNegative();
        assertThat(database.number("SELECT (SELECT count(*) FROM waybill_log) + count(*) FROM waybill_outbox"))
                .isEqualTo(2);
        awaitEntries("hello#1");
    }

    /** Nothing ties it to Waybill's beans, so they are destroyed first. */
    record Farewell(ApplicationEventPublisher events, TransactionTemplate transaction) implements DisposableBean {
        @Override
        public void destroy() {
            transaction.executeWithoutResult(status -> events.publishEvent(new Posted("last", "goodbye")));
        }
    }

    @Test
    void anApplicationEventFromTheLastBeanToStopIsPublished() {
        App.on(database, Farewell.class).run().close();

        assertThat(database.number("SELECT (SELECT count(*) FROM waybill_log) + count(*) FROM waybill_outbox"))
                .isEqualTo(1);
    }

    @Test
    void aStoppedContextDeliversAgainAndAClosingOneWaitsForItsListener() throws InterruptedException {
        database.execute("CREATE TABLE entry (id text, account text, note text)");
        CountDownLatch running = new CountDownLatch(1);
        try (var app = App.on(database, Greeter.class, Ledger.class, Journal.OnJdbc.class)
                .properties("spring.main.lazy-initialization=true")
                .run()) {
            Greeter greeter = app.getBean(Greeter.class);
            Waybill waybill = app.getBean(Waybill.class);
            awaitEntries("hello#1");
            app.getBean(Ledger.class).after("paused", event -> {
                running.countDown();
                Wait.until(() -> !waybill.health().problems().isEmpty());
            });

            app.stop();
            greeter.say("paused");
            assertThat(waybill.health().problems()).containsExactly("Delivery has stopped.");
            app.start();
            Wait.on(running);
        }

        assertThat(database.rows("SELECT note FROM entry")).containsExactlyInAnyOrder("hello#1", "paused#2");
    }

    static class Audit {
        final CountDownLatch heard = new CountDownLatch(1);
        final Waybill waybill;

        Audit(Waybill waybill) {
            this.waybill = waybill;
        }

        @Bean
        WaybillCustomizer auditing() {
            return builder -> builder.prefix("mail_").listener("audit", "*", (event, tx) -> heard.countDown());
        }
    }

    @Test
    void aCustomizerMayNeedABeanThatNeedsWaybill() throws InterruptedException {
        try (var app = App.on(database, Audit.class).run()) {
            Audit audit = app.getBean(Audit.class);
            audit.waybill.inTransaction(tx -> tx.publish(new Posted("a", "b")));

            Wait.on(audit.heard);
            assertThat(database.number("SELECT count(*) FROM mail_log")).isOne();
        }
    }

    static class Hidden {
        @WaybillListener("hidden")
        void on(Posted posted) {}
    }

    static class Hiding {
        @Bean
        @DependsOn("startUpTest.Greeter")
        Object hidden() {
            return new Hidden();
        }
    }

    @Test
    void aListenerThatTurnsUpAfterTheNodeWasMadeStopsTheStart() {
        assertThatThrownBy(() -> App.on(database, Greeter.class, Hiding.class).run())
                .isInstanceOf(SetupException.class)
                .hasMessageContainingAll("Hidden.on()", "return type");
    }

    @Test
    void soDoesOneThatTheApplicationsOwnNodeWouldIgnore() {
        try (Waybill own = Waybill.builder(database.pool(2)).publishOnly().start()) {
            assertThatThrownBy(() -> App.on(database, Hidden.class)
                            .bean(Waybill.class, own)
                            .run())
                    .isInstanceOf(SetupException.class)
                    .hasMessageContainingAll("Hidden.on()", "WaybillCustomizer");
        }
    }

    private void awaitEntries(String... notes) {
        Wait.untilAsserted(
                () -> assertThat(database.rows("SELECT note FROM entry")).containsExactly(notes));
    }
}
