package dev.waybill.cli.relay;

import com.zaxxer.hikari.HikariDataSource;
import dev.waybill.Operations;
import dev.waybill.Waybill;
import dev.waybill.WaybillException;
import dev.waybill.cli.dashboard.WebServer;
import dev.waybill.dashboard.Dashboard;
import dev.waybill.micrometer.WaybillGauges;
import dev.waybill.micrometer.WaybillMetrics;
import dev.waybill.webhook.WebhookVerifier;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * The process's port. It opens before the node starts, so that a supervisor does not kill a process that only waits for
 * its database. The probes and the metrics answer from memory.
 */
final class RelayPort implements AutoCloseable {
    private static final int UNAVAILABLE = 503;

    private final RelayFile file;
    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    /** Of its own, so that visitors cannot take the connections that delivery needs. */
    private final HikariDataSource visitorsPool = new HikariDataSource();

    private final AtomicReference<@Nullable Dashboard> dashboard = new AtomicReference<>();
    private final InboxServer inboxes;
    private final WebServer server;
    private volatile @Nullable Waybill node;
    private @Nullable WaybillGauges gauges;

    RelayPort(RelayFile file, HttpSettings.Site settings) {
        this.file = file;
        Pools.aim(visitorsPool, file.database());
        Pools.sizeForVisitors(visitorsPool);
        file.builder().observer(WaybillMetrics.in(registry));
        inboxes = new InboxServer(file.inboxes(), () -> node, WebhookVerifier.BODY_TIMEOUT);
        server = WebServer.start(settings.address(), routes -> route(routes, settings));
    }

    String url() {
        return server.url();
    }

    void watch(Waybill started) {
        gauges = WaybillGauges.start(started.operations(), registry);
        node = started;
    }

    /** Before the node drains. */
    void letGo() {
        node = null;
        if (gauges != null) {
            gauges.close();
        }
    }

    @Override
    public void close() {
        server.close();
        inboxes.close();
        visitorsPool.close();
    }

    private void route(RoutesConfig routes, HttpSettings.Site settings) {
        routes.get("/health/live", context -> context.result("live\n"));
        routes.get("/health/ready", this::readiness);
        // Or a HEAD would get a 200 whatever the state.
        routes.head("/health/ready", this::readiness);
        routes.head("/health/live", context -> {});
        routes.get(
                "/metrics",
                context -> context.contentType("text/plain; version=0.0.4; charset=utf-8")
                        .result(registry.scrape()));
        inboxes.addTo(routes);
        settings.dashboard().ifPresent(pages -> WebServer.everythingElse(routes, context -> visit(context, pages)));
    }

    /** Anyone may ask, so the reasons are left to the log. */
    private void readiness(Context context) {
        Waybill running = node;
        if (running != null && running.ready()) {
            context.result("ready\n");
        } else {
            context.status(UNAVAILABLE).result("not ready\n");
        }
    }

    private void visit(Context context, Dashboard.Builder pages) {
        Dashboard open = dashboard.get();
        if (open == null && node != null) {
            try {
                Dashboard made =
                        pages.build(Operations.open(visitorsPool, file.schema().orElse(null), file.prefix()));
                open = dashboard.updateAndGet(first -> first == null ? made : first);
            } catch (WaybillException unreachable) {
                // The node logs the outage, and the next visit tries again.
            }
        }
        if (open == null) {
            context.status(UNAVAILABLE).result("The relay is waiting for its database. Its log says why.\n");
        } else {
            WebServer.answer(context, open);
        }
    }
}
