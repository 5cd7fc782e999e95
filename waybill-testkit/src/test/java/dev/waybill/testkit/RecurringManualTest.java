package dev.waybill.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.Listener;
import dev.waybill.NewEvent;
import dev.waybill.Occurrence;
import dev.waybill.Schedule;
import dev.waybill.Waybill;
import dev.waybill.WaybillBuilder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.time.Duration;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs the examples of the page on recurring events. */
class RecurringManualTest {

    private static final class Billing {
        final List<LocalDate> days = new ArrayList<>();

        @SuppressWarnings("UnusedVariable") // A real one writes through it.
        void run(Connection connection, LocalDate day) {
            days.add(day);
        }
    }

    private final DataSource dataSource = Engine.POSTGRESQL.shared().pool();
    private final Billing billing = new Billing();

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void eachSkipBillsOneNight(boolean inMemory) {
        try (WaybillTestKit kit = inMemory ? WaybillTestKit.startInMemory(node()) : WaybillTestKit.start(node())) {
            Occurrence tonight = kit.skipToOccurrence("nightly");
            Occurrence tomorrow = kit.skipToOccurrence("nightly");

            assertThat(billing.days)
                    .containsExactly(tonight.date(), tonight.date().plusDays(1));
            assertThat(tomorrow.previous()).isEqualTo(tonight.time());
            assertThatThrownBy(() -> kit.skipToOccurrence("nighty")).hasMessageContaining("It has: [nightly]");
        }
    }

    @Test
    void aSkipToAnOccurrenceTakesAllElseAlongButNoOtherSkipPublishesOne() {
        Schedule twin = Schedule.named("twin")
                .cron("0 0 2 * * *", ZoneId.of("Europe/Berlin"))
                .type("twin.began");
        try (WaybillTestKit kit = WaybillTestKit.start(node().schedule(twin))) {
            Occurrence first = kit.skipToOccurrence("nightly");
            assertThat(kit.skipToOccurrence("twin").time()).isEqualTo(first.time());

            kit.skipAhead(Duration.ofHours(60));
            kit.waybill()
                    .inTransaction(tx -> tx.publish(NewEvent.json("later", "{}").scheduledAfter(Duration.ofHours(1))));
            assertThat(billing.days).hasSize(1);

            assertThat(kit.skipToOccurrence("nightly").date())
                    .isEqualTo(first.date().plusDays(3));
            assertThat(kit.published("later", String.class)).hasSize(1);
        }
    }

    @Test
    void theManualPrintsWhatIsRun() throws IOException {
        String run = Files.readString(Path.of("src/test/java/dev/waybill/testkit/RecurringManualTest.java"))
                + Files.readString(Path.of(
                        "../testing/spring/src/test/java/dev/waybill/spring/config/SchedulePropertiesTest.java"));

        assertThat(Pattern.compile("```java\\R(.*?)```", Pattern.DOTALL)
                        .matcher(Files.readString(Path.of("../docs/recurring.md")))
                        .results())
                .isNotEmpty()
                .allSatisfy(example -> assertThat(run).containsIgnoringWhitespaces(example.group(1)));
    }

    private WaybillBuilder node() {
        return Waybill.builder(dataSource)
                .schedule(Schedule.named("nightly")
                        .cron("0 0 2 * * *", ZoneId.of("Europe/Berlin"))
                        .type("billing.night.began"))
                .listener(Listener.named("billing")
                        .on(
                                "billing.night.began",
                                Occurrence.class,
                                (event, tx) -> billing.run(
                                        tx.connection(), event.payload().date())));
    }
}
