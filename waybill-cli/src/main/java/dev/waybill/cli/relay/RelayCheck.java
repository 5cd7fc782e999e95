package dev.waybill.cli.relay;

import dev.waybill.WaybillException;
import dev.waybill.cdc.Cdc;
import dev.waybill.cli.CommandFailure;
import dev.waybill.cli.Database;
import dev.waybill.cli.ErrorLine;
import dev.waybill.settings.Names;
import dev.waybill.settings.Outlet;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import javax.sql.DataSource;

/** Tries each of a file's connections, and changes nothing. */
final class RelayCheck {

    /** Several at once, since each that is silent takes its whole timeout. */
    private static final int THREADS = 8;

    private RelayCheck() {}

    static List<Finding> run(RelayFile file) {
        List<Supplier<List<Finding>>> checks = new ArrayList<>();
        checks.add(() -> database(file));
        file.tenants()
                .databases()
                .forEach((tenant, database) -> checks.add(() -> List.of(tenant(file, tenant, database))));
        file.outlets().forEach((name, outlet) -> checks.add(() -> List.of(outlet(name, outlet))));
        ExecutorService threads = Executors.newFixedThreadPool(THREADS);
        try {
            List<CompletableFuture<List<Finding>>> running = checks.stream()
                    .map(check -> CompletableFuture.supplyAsync(check, threads))
                    .toList();
            return running.stream().flatMap(check -> check.join().stream()).toList();
        } finally {
            threads.shutdownNow();
        }
    }

    private static List<Finding> database(RelayFile file) {
        DataSource source;
        try {
            source = file.database().reach();
        } catch (CommandFailure e) {
            return List.of(Finding.failed("database", ErrorLine.of(e)).exitingWith(e.status()));
        }
        List<Finding> findings = new ArrayList<>();
        findings.add(Finding.ok("database", file.database().toString()));
        findings.add(schema(file, source));
        file.cdc().ifPresent(cdc -> {
            Cdc.Check check = cdc.open().check(file.schema().orElse(null), file.prefix());
            check.problems().forEach(problem -> findings.add(Finding.failed("cdc", problem)));
            if (check.ready()) {
                findings.add(Finding.ok("cdc", "The server is set up for it."));
            }
            check.warnings().forEach(warning -> findings.add(Finding.warning("cdc", warning)));
        });
        return findings;
    }

    /** One line, since there may be hundreds. */
    private static Finding tenant(RelayFile file, String tenant, Database database) {
        String subject = "tenant-databases." + tenant;
        try {
            Finding schema = schema(file, database.reach());
            return new Finding(schema.verdict(), subject, database + ". Schema: " + schema.detail(), schema.status());
        } catch (CommandFailure e) {
            return Finding.failed(subject, ErrorLine.of(e)).exitingWith(e.status());
        }
    }

    private static Finding schema(RelayFile file, DataSource source) {
        try {
            if (!file.node().validateOnly()
                    && !file.migrations().missingSql(source).isEmpty()) {
                return Finding.ok("schema", "The start will create or upgrade it.");
            }
            file.migrations().validate(source);
            return Finding.ok("schema", "It fits this release.");
        } catch (WaybillException e) {
            return Finding.failed("schema", Names.asSettings(ErrorLine.of(e)));
        }
    }

    private static Finding outlet(String name, Outlet outlet) {
        String subject = "subscriptions." + name;
        try {
            outlet.trial().run();
            return Finding.ok(subject, outlet.place());
        } catch (Exception e) {
            return Finding.failed(subject, ErrorLine.of(e));
        }
    }
}
