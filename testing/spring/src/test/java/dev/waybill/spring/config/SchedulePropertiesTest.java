package dev.waybill.spring.config;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Occurrence;
import dev.waybill.Schedule;
import dev.waybill.Status;
import dev.waybill.Waybill;
import dev.waybill.spring.WaybillListener;
import dev.waybill.spring.testing.App;
import dev.waybill.testing.PostgresServer;
import dev.waybill.testing.TestDatabase;
import dev.waybill.testing.Wait;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

class SchedulePropertiesTest {

    static class Billing {
        final List<LocalDate> days = new CopyOnWriteArrayList<>();

        @WaybillListener(value = "billing", types = "billing.night.began")
        void bill(Occurrence night) {
            billUpTo(night.date());
        }

        void billUpTo(LocalDate day) {
            days.add(day);
        }
    }

    @Test
    void aScheduleFromThePropertiesReachesAnAnnotatedListenerWhateverTheMappersNames() {
        Billing billing = new Billing();
        try (TestDatabase database = PostgresServer.shared().newDatabase();
                var app = App.on(database)
                        .bean(Billing.class, billing)
                        .run(
                                "--spring.jackson.property-naming-strategy=SNAKE_CASE",
                                "--waybill.poll-interval=50ms",
                                "--waybill.schedules.leap.cron=0 0 0 29 2 *",
                                "--waybill.schedules.leap.zone=Europe/Berlin",
                                "--waybill.schedules.leap.type=billing.night.began",
                                "--waybill.schedules.leap.catch-up=latest")) {
            Status.Schedule leap =
                    app.getBean(Waybill.class).operations().status().schedules().get(0);
            assertThat(leap.catchUp()).isEqualTo(Schedule.CatchUp.LATEST);

            database.execute("UPDATE waybill_recurring SET next_at = '2020-02-28 23:00Z'");

            LocalDate last =
                    LocalDate.ofInstant(leap.next(), ZoneId.of("Europe/Berlin")).minusYears(4);
            Wait.untilAsserted(() -> assertThat(billing.days).containsExactly(last));
        }
    }
}
