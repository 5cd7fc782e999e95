package dev.waybill.micrometer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.waybill.Inbox;
import dev.waybill.IncomingMessage;
import dev.waybill.Schedule;
import dev.waybill.WaybillBuilder;
import dev.waybill.testing.Wait;
import io.micrometer.tracing.Tracer;
import io.micrometer.tracing.propagation.Propagator;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.slf4j.MDC;

/** The monitoring page and its alert rules, against what a node really reports. */
class ManualTest extends Rig {

    private static final Path PAGE = Path.of("../docs/monitoring.md");
    private static final Path RULES = Path.of("../docs/monitoring/alerts.yml");
    private static final ThreadLocal<String> USER = new ThreadLocal<>();

    @Test
    void theExamplesRun() throws Exception {
        Otel otel = new Otel();
        Tracer tracer = otel.tracer;
        Propagator propagator = otel.propagator;
        CompletableFuture<String> seen = new CompletableFuture<>();
        WaybillBuilder builder =
                node().listener("ledger", TYPE, (event, tx) -> seen.complete(USER.get() + " " + MDC.get("requestId")));

        builder.observer(ListenerContext.carryMdc("requestId"));
        builder.observer(ListenerContext.carry("user", USER)); // a ThreadLocal<String>

        waybill = builder.observer(WaybillMetrics.in(registry))
                .observer(WaybillTracing.with(tracer, propagator))
                .observer(ListenerContext.logFields())
                .start();
        gauges = WaybillGauges.start(waybill.operations(), registry); // close it before the pool

        publish(event("e").withTenant("acme").withHeaders(Map.of("user", "7", "requestId", "r")));
        assertThat(seen).succeedsWithin(Wait.DEADLINE).isEqualTo("7 r");
        otel.await("process ledger", 1);
        await(series("events_delivered_total", "ledger"), 1);
        await(series("subscription_failed", "ledger"), 0);
        assertThat(registry.scrape()).doesNotContain("acme");
    }

    @Test
    void theExamplesAreTheOnesPrinted() throws IOException {
        String source = Files.readString(Path.of("src/test/java/dev/waybill/micrometer/ManualTest.java"));

        assertThat(found("(?s)```java\\R(.*?)```", PAGE))
                .isNotEmpty()
                .allSatisfy(example -> assertThat(source).containsIgnoringWhitespaces(example));
    }

    @Test
    void thePageNamesEveryMeterAndTheRulesOnlyThoseThatExist() throws IOException {
        waybill = node().observer(WaybillMetrics.in(registry))
                .inbox(Inbox.named("shop"))
                .listener("ledger", TYPE, NOTHING)
                .schedule(Schedule.named("nightly")
                        .cron("0 0 2 29 2 *", ZoneOffset.UTC)
                        .type(TYPE))
                .start();
        gauges = WaybillGauges.start(waybill.operations(), registry, OFTEN);
        publish(event("e"));
        await(series("events_delivered_total", "ledger"), 1);
        waybill.intake("shop").accept(IncomingMessage.unreadable("garbled", Map.of(), new byte[0]));
        await("waybill_inbox_set_aside{inbox=\"shop\"}", 1);

        Set<String> reported = scrape().keySet().stream()
                .map(series -> series.replaceFirst("(_(bucket|count|sum|max))?(\\{.*)?$", ""))
                .collect(Collectors.toSet());

        assertThat(found("(?m)^\\| `(waybill_\\w+)`", PAGE)).containsExactlyInAnyOrderElementsOf(reported);
        assertThat(found("(waybill_\\w+)", RULES)).isNotEmpty().isSubsetOf(reported);
    }

    @Test
    void theAlertsFireWhenTheyShould() throws Exception {
        String promtool = System.getenv().getOrDefault("WAYBILL_TEST_PROMTOOL", "promtool");
        assumeFalse(promtool.isEmpty(), "./test could not get promtool");

        Process check = new ProcessBuilder(promtool, "test", "rules", "src/test/resources/alert-cases.yml")
                .redirectErrorStream(true)
                .start();

        assertThat(check.getInputStream()).asString(UTF_8).contains("SUCCESS");
        assertThat(check.waitFor()).isZero();
    }

    private static List<String> found(String pattern, Path file) throws IOException {
        return Pattern.compile(pattern)
                .matcher(Files.readString(file))
                .results()
                .map(match -> match.group(1))
                .toList();
    }
}
