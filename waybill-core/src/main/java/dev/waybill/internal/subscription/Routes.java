package dev.waybill.internal.subscription;

import dev.waybill.internal.check.TypePattern;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The types that a listener knows on this node. The database may list more, for other nodes. */
public final class Routes<R extends Routes.Matching> {

    /** A route of either kind. */
    public interface Matching {
        TypePattern pattern();

        default Class<?> payloadClass() {
            return byte[].class;
        }
    }

    private final List<R> byPrecedence;
    private final List<String> patterns;

    private Routes(List<R> byPrecedence) {
        this.byPrecedence = byPrecedence;
        this.patterns =
                byPrecedence.stream().map(route -> route.pattern().text()).toList();
    }

    public static <R extends Matching> Routes<R> of(String listener, List<R> routes) {
        if (routes.isEmpty()) {
            throw new IllegalArgumentException("The listener " + listener + " handles nothing. Add a type with on().");
        }
        Set<String> seen = new HashSet<>();
        for (R route : routes) {
            if (!seen.add(route.pattern().text())) {
                throw new IllegalArgumentException("The listener " + listener + " has two handlers for "
                        + route.pattern().text() + ". Join them, or move one to a listener of its own.");
            }
        }
        return new Routes<>(routes.stream()
                .sorted(Comparator.comparing((R route) -> !route.pattern().isExact()))
                .toList());
    }

    public @Nullable R find(String type) {
        for (R route : byPrecedence) {
            if (route.pattern().matches(type)) {
                return route;
            }
        }
        return null;
    }

    public List<String> patterns() {
        return patterns;
    }

    public List<R> all() {
        return byPrecedence;
    }
}
