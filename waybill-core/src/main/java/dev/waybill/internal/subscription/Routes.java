package dev.waybill.internal.subscription;

import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The types that a listener knows on this node. The database may list more, for other nodes. */
public final class Routes {

    private final List<Route<?>> byPrecedence;
    private final List<String> patterns;

    private Routes(List<Route<?>> byPrecedence) {
        this.byPrecedence = byPrecedence;
        this.patterns =
                byPrecedence.stream().map(route -> route.pattern().text()).toList();
    }

    public static Routes of(String listener, List<Route<?>> routes) {
        if (routes.isEmpty()) {
            throw new IllegalArgumentException("The listener " + listener + " handles nothing. Add a type with on().");
        }
        Set<String> seen = new HashSet<>();
        for (Route<?> route : routes) {
            if (!seen.add(route.pattern().text())) {
                throw new IllegalArgumentException("The listener " + listener + " has two handlers for "
                        + route.pattern().text() + ". Join them, or move one to a listener of its own.");
            }
        }
        return new Routes(routes.stream()
                .sorted(Comparator.comparing(route -> !route.pattern().isExact()))
                .toList());
    }

    public @Nullable Route<?> find(String type) {
        for (Route<?> route : byPrecedence) {
            if (route.pattern().matches(type)) {
                return route;
            }
        }
        return null;
    }

    public List<String> patterns() {
        return patterns;
    }

    public boolean hasBatch() {
        return byPrecedence.stream().anyMatch(Route::batch);
    }
}
