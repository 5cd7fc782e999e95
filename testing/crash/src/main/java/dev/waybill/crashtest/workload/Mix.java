package dev.waybill.crashtest.workload;

import static dev.waybill.crashtest.workload.Route.EXTERNAL;
import static dev.waybill.crashtest.workload.Route.GROUPED;
import static dev.waybill.crashtest.workload.Route.PLAIN;
import static dev.waybill.crashtest.workload.Route.RELAYED;
import static dev.waybill.crashtest.workload.Route.SEALED;
import static dev.waybill.crashtest.workload.Route.SINGLE;
import static dev.waybill.crashtest.workload.Route.SINGLE_ONLY;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;

/** How the bulk of the events is shared among the routes, in percent. */
public enum Mix {
    USUAL(Map.of(PLAIN, 70, RELAYED, 15, SEALED, 5, GROUPED, 6, EXTERNAL, 3, SINGLE, 1)),
    SINGLE_EVENTS(Map.of(SINGLE_ONLY, 96, RELAYED, 1, SEALED, 1, GROUPED, 1, EXTERNAL, 1));

    @SuppressWarnings("ImmutableEnumChecker") // The list is unmodifiable.
    private final List<Route> lots;

    Mix(Map<Route, Integer> shares) {
        lots = new TreeMap<>(shares)
                .entrySet().stream()
                        .flatMap(share -> Collections.nCopies(share.getValue(), share.getKey()).stream())
                        .toList();
    }

    Route draw(Random random) {
        return lots.get(random.nextInt(lots.size()));
    }
}
