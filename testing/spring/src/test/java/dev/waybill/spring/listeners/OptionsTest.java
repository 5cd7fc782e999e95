package dev.waybill.spring.listeners;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.ExternalListener;
import dev.waybill.Listener;
import dev.waybill.Retry;
import dev.waybill.StartFrom;
import dev.waybill.spring.WaybillExternalListener;
import dev.waybill.spring.WaybillListener;
import dev.waybill.spring.WaybillRetry;
import dev.waybill.spring.bank.Posted;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

/** An annotation makes the same listener as the builder's calls. */
class OptionsTest {

    static class Transactional {
        @WaybillListener(
                value = "${name:ledger}",
                startFrom = "2030-01-31T01:00:00+01:00",
                formerly = "${old}",
                unordered = true,
                keepSealed = true,
                timeout = "1h30m",
                lanes = "${lanes}")
        void one(Posted posted) {}

        @WaybillListener(
                value = "ledger",
                types = "bank.*",
                lanes = "8",
                maxEvents = "20",
                maxTime = "100ms",
                retry = @WaybillRetry(attempts = "3", firstDelay = "PT2S", maxDelay = "1d"))
        void other(byte[] payload) {}
    }

    static class External {
        @WaybillExternalListener(
                value = "mail",
                startFrom = "beginning",
                concurrency = "3",
                rateLimit = "50 / 1s",
                totalConcurrency = "9",
                totalRateLimit = "100/1m",
                tenantConcurrency = "2",
                tenantRateLimit = "5/2s",
                expireAfter = "7d",
                maxOutage = "2h",
                lease = "20s",
                withoutIncoming = true,
                parkWhenUnsure = true)
        void send(Posted posted) {}
    }

    static class Partial {
        @WaybillListener(value = "a", grouped = true, startFrom = "NOW", retry = @WaybillRetry(maxDelay = "5ms"))
        void a(Posted posted) {}

        @WaybillListener(value = "b", retry = @WaybillRetry(firstDelay = "2h"))
        void b(Posted posted) {}

        @WaybillListener("c")
        void c(Posted posted) {}

        @WaybillExternalListener(value = "d", retry = @WaybillRetry(firstDelay = "2h"))
        void d(Posted posted) {}
    }

    @Test
    void methodsThatShareANameShareTheirOptions() {
        assertDescribes(
                Transactional.class,
                Listener.named("ledger")
                        .startFrom(StartFrom.time(Instant.parse("2030-01-31T00:00:00Z")))
                        .formerly("books")
                        .formerly("journal")
                        .unordered()
                        .keepSealed()
                        .timeout(ofMinutes(90))
                        .lanes(8)
                        .grouped(20, ofMillis(100))
                        .retry(new Retry(3, ofSeconds(2), ofDays(1))));
    }

    @Test
    void anExternalListenerHasItsOwn() {
        assertDescribes(
                External.class,
                ExternalListener.named("mail")
                        .startFrom(StartFrom.beginning())
                        .concurrency(3)
                        .rateLimit(50, ofSeconds(1))
                        .totalConcurrency(9)
                        .totalRateLimit(100, ofMinutes(1))
                        .tenantConcurrency(2)
                        .tenantRateLimit(5, ofSeconds(2))
                        .expireAfter(ofDays(7))
                        .maxOutage(ofHours(2))
                        .lease(ofSeconds(20))
                        .withoutIncoming()
                        .parkWhenUnsure());
    }

    @Test
    void whatIsLeftOutKeepsItsDefault() {
        assertDescribes(
                Partial.class,
                Listener.named("a")
                        .grouped()
                        .startFrom(StartFrom.now())
                        .retry(Retry.DEFAULT.withDelays(ofMillis(5), ofMillis(5))),
                Listener.named("b").retry(Retry.DEFAULT.withDelays(ofHours(2), ofHours(2))),
                Listener.named("c"),
                ExternalListener.named("d").retry(Retry.DEFAULT_EXTERNAL.withDelays(ofHours(2), ofHours(2))));
    }

    private static void assertDescribes(Class<?> bean, Object... expected) {
        assertThat(Scanned.listenersOf(bean))
                .usingRecursiveComparison()
                .ignoringFields("routes")
                .isEqualTo(List.of(expected));
    }
}
