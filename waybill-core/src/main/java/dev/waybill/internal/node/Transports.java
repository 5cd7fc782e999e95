package dev.waybill.internal.node;

import static java.util.Objects.requireNonNull;

import dev.waybill.Intake;
import dev.waybill.internal.background.ErrorText;
import dev.waybill.internal.inbox.InboxSettings;
import dev.waybill.internal.subscription.RelaySubscription;
import dev.waybill.spi.Checkpoints;
import dev.waybill.spi.Source;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The sources and destinations that a node was given, and now owns. */
final class Transports {

    private static final Logger log = LoggerFactory.getLogger(Transports.class);

    /** By their inboxes' names. */
    private final Map<String, Source> sources = new LinkedHashMap<>();

    private final Set<AutoCloseable> destinations = Collections.newSetFromMap(new IdentityHashMap<>());

    Transports(Settings settings) {
        for (InboxSettings inbox : settings.inboxes()) {
            if (inbox.transport() != null) {
                sources.put(inbox.name(), inbox.transport());
            }
        }
        settings.subscriptions().forEach(subscription -> {
            if (subscription instanceof RelaySubscription relay) {
                destinations.add(requireNonNull(relay.endpoints() == null ? relay.destination() : relay.endpoints()));
            }
        });
    }

    void startSources(Function<String, Intake> intakes, Function<String, Checkpoints> checkpoints) {
        sources.forEach((inbox, source) -> source.start(intakes.apply(inbox), checkpoints.apply(inbox)));
    }

    List<String> problems() {
        List<String> problems = new ArrayList<>();
        sources.forEach((inbox, source) -> {
            try {
                problems.addAll(source.problems());
            } catch (RuntimeException e) {
                problems.add("The source of the inbox " + inbox + " cannot say how it is: " + ErrorText.brief(e));
            }
        });
        return problems;
    }

    void closeSources() {
        sources.values().forEach(Transports::close);
    }

    void closeDestinations() {
        destinations.forEach(Transports::close);
    }

    private static void close(AutoCloseable transport) {
        try {
            transport.close();
        } catch (Exception e) {
            log.warn("Could not close a {}: {}", transport.getClass().getSimpleName(), ErrorText.brief(e));
        }
    }
}
