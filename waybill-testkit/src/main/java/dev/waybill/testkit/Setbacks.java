package dev.waybill.testkit;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.waybill.FailedEvent;
import dev.waybill.Operations;
import dev.waybill.Waybill;
import dev.waybill.internal.testkit.ManualDelivery.Controls;
import dev.waybill.internal.testkit.ManualDelivery.FailedGroup;
import dev.waybill.internal.testkit.ManualDelivery.Setback;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The assertions about deliveries that went wrong. */
final class Setbacks {

    private static final int MAX_ERRORS = 5;

    private Setbacks() {}

    static void assertNone(List<Setback> setbacks, String advice) {
        if (!setbacks.isEmpty()) {
            throw new AssertionError((describe(setbacks) + "\n\n" + advice).strip());
        }
    }

    static void assertNoGroup(List<FailedGroup> groups, String advice) {
        if (!groups.isEmpty()) {
            FailedGroup first = groups.get(0);
            throw new AssertionError("A group of " + first.events() + " events failed in " + first.subscription()
                    + ", though each then succeeded alone: " + first.error() + "\n\n" + advice);
        }
    }

    static FailedEvent assertOneFailed(Waybill waybill, Controls controls, String subscription) {
        Operations own = waybill.operations();
        List<FailedEvent> failed = Stream.concat(
                        Stream.of(own),
                        waybill.tenantDatabases().tenants().stream().map(own::forTenant))
                .flatMap(database -> database.failed(subscription, 2).stream())
                .toList();
        if (failed.size() == 1) {
            return failed.get(0);
        }
        List<Setback> setbacks = controls.setbacks();
        boolean retrying = setbacks.stream()
                .anyMatch(setback -> setback.subscription().equals(subscription) && setback.dueIn() != null);
        throw new AssertionError("Expected one FAILED event for " + subscription + ", but found "
                + (failed.isEmpty() ? "none. " : "more. ")
                + (failed.isEmpty() && retrying ? "An event is FAILED once its attempts are spent: skip ahead. " : "")
                + (setbacks.isEmpty() ? "No delivery has failed. Has deliver() run?" : describe(setbacks)));
    }

    /** The first line has the gist, since reports often show no more. Events that share an error share its trace. */
    static String describe(List<Setback> setbacks) {
        Setback first = setbacks.get(0);
        StringBuilder text = new StringBuilder(
                        setbacks.size() == 1
                                ? "A delivery failed, in "
                                : setbacks.size() + " deliveries failed, first in ")
                .append(first.subscription())
                .append(": ")
                .append(first.error().lines().findFirst().orElse(""));
        Map<String, List<Setback>> byError =
                setbacks.stream().collect(groupingBy(Setback::error, LinkedHashMap::new, toList()));
        byError.entrySet().stream()
                .limit(MAX_ERRORS)
                .forEach(same -> text.append('\n')
                        .append(Wording.list(same.getValue(), Setbacks::state))
                        .append('\n')
                        .append(same.getKey().indent(4).stripTrailing()));
        if (byError.size() > MAX_ERRORS) {
            text.append("\n\n  and ").append(byError.size() - MAX_ERRORS).append(" other errors");
        }
        return text.toString();
    }

    private static String state(Setback setback) {
        Duration dueIn = setback.dueIn();
        String state;
        if (dueIn == null) {
            state = "FAILED after attempt " + setback.attempts();
        } else {
            state = (setback.outage() == null ? "failed attempt " + setback.attempts() : "service down")
                    + (setback.paused() ? ", paused" : ", retry in " + Wording.time(dueIn));
        }
        return setback.subscription() + " (" + state + "): " + Wording.event(setback.event());
    }
}
