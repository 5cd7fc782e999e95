package dev.waybill.cli.relay;

import com.zaxxer.hikari.HikariDataSource;
import dev.waybill.SetupException;
import dev.waybill.Waybill;
import dev.waybill.WaybillException;
import dev.waybill.cli.CommandFailure;
import dev.waybill.cli.ErrorLine;
import dev.waybill.cli.ExitStatus;
import dev.waybill.cli.StopSignal;
import dev.waybill.settings.Names;
import java.time.Duration;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs a file's node until the process is told to stop. Once it has started, the node rides out outages itself. */
final class RelayProcess {

    private static final Logger log = LoggerFactory.getLogger(RelayProcess.class);
    private static final Duration BETWEEN_TRIES = Duration.ofSeconds(1);

    private final RelayFile file;
    private final StopSignal stop;
    private String lastObstacle = "";

    RelayProcess(RelayFile file, StopSignal stop) {
        this.file = file;
        this.stop = stop;
    }

    void run() throws InterruptedException {
        try (HikariDataSource pool = file.pool();
                TenantPools tenants = file.tenants();
                RelayPort port = file.http().map(this::open).orElse(null)) {
            Pools.aim(pool, file.database());
            Optional<Waybill> started = tryToStart();
            while (started.isEmpty() && !stop.comesWithin(BETWEEN_TRIES)) {
                started = tryToStart();
            }
            if (started.isPresent()) {
                serve(started.get(), Optional.ofNullable(port));
            }
        }
        log.info("Stopped.");
    }

    private RelayPort open(HttpSettings.Site site) {
        RelayPort port = new RelayPort(file, site);
        log.info("Listening on {}", port.url());
        return port;
    }

    private void serve(Waybill started, Optional<RelayPort> port) throws InterruptedException {
        try (Waybill node = started) {
            port.ifPresent(open -> open.watch(node));
            file.outlets().forEach((name, outlet) -> log.info("{}", ErrorLine.of(name + ": " + outlet.place())));
            file.inboxes().forEach(route -> log.info("{}", ErrorLine.of(route.inbox() + ": POST " + route.path())));
            file.tenants()
                    .databases()
                    .forEach((tenant, database) -> log.info("{}", ErrorLine.of("Tenant " + tenant + ": " + database)));
            log.info("Relaying from {}.", ErrorLine.of(file.database().toString()));
            stop.await();
            port.ifPresent(RelayPort::letGo);
            log.info("Stopping. Waiting for what is on its way.");
        } catch (RuntimeException e) {
            log.error("Could not stop cleanly: {}", ErrorLine.of(e));
            stop.exitWith(ExitStatus.FAILED);
        }
    }

    /** Empty if waiting may help. */
    private Optional<Waybill> tryToStart() {
        try {
            file.database().reach();
            file.cdc().ifPresent(cdc -> file.builder().changeFeed(cdc.open()));
            return Optional.of(file.builder().start());
        } catch (SetupException | IllegalArgumentException e) {
            throw CommandFailure.usage(Names.asSettings(ErrorLine.of(e)));
        } catch (CommandFailure e) {
            if (e.status() == ExitStatus.USAGE) {
                throw e;
            }
            waitingBecause(e);
        } catch (WaybillException e) {
            waitingBecause(e);
        }
        return Optional.empty();
    }

    private void waitingBecause(RuntimeException obstacle) {
        String reason = ErrorLine.of(obstacle);
        // Connections' numbers differ each time.
        String kind = reason.replaceAll("[0-9]+", "");
        if (!kind.equals(lastObstacle)) {
            log.warn("Waiting for the database. {}", reason);
        }
        lastObstacle = kind;
    }
}
