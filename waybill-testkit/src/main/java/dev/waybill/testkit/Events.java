package dev.waybill.testkit;

import dev.waybill.Event;
import dev.waybill.internal.testkit.ManualDelivery.Controls;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;

/** What one test has published, and the assertions about it. */
final class Events {

    private static final String ALL = "*";

    private final Controls controls;
    private final Set<List<String>> forgotten = new HashSet<>();

    Events(Controls controls) {
        this.controls = controls;
    }

    <T> List<Event<T>> published(Class<T> payloadClass) {
        return published(controls.typeOf(payloadClass), payloadClass);
    }

    <T> List<Event<T>> published(String pattern, Class<T> payloadClass) {
        return controls.published(pattern, payloadClass).stream()
                .filter(event -> !event.incoming() && !forgotten.contains(identity(event)))
                .toList();
    }

    <T> List<Event<T>> scheduled(Class<T> payloadClass) {
        return controls.scheduled(controls.typeOf(payloadClass), payloadClass);
    }

    void forget() {
        published(ALL, byte[].class).forEach(event -> forgotten.add(identity(event)));
    }

    <T> Event<T> assertOneEqualTo(T expected) {
        @SuppressWarnings("unchecked") // An object is an instance of its own class.
        Class<T> payloadClass =
                (Class<T>) (expected instanceof Enum<?> constant ? constant.getDeclaringClass() : expected.getClass());
        List<Event<T>> ofType = published(payloadClass);
        List<Event<T>> equal = ofType.stream()
                .filter(event -> expected.equals(event.payload()))
                .toList();
        if (equal.size() == 1) {
            return equal.get(0);
        }
        String nearest = equal.isEmpty()
                ? Differences.toNearest(
                        expected, ofType.stream().map(Event::payload).toList())
                : "";
        throw failure(
                "Expected one " + controls.typeOf(payloadClass) + " event equal to " + Wording.value(expected),
                equal.size(),
                nearest);
    }

    <T> Event<T> assertOne(Class<T> payloadClass, Predicate<? super T> condition, String described) {
        List<Event<T>> matching = published(payloadClass).stream()
                .filter(event -> condition.test(event.payload()))
                .toList();
        if (matching.size() != 1) {
            throw failure("Expected one " + controls.typeOf(payloadClass) + " event" + described, matching.size(), "");
        }
        return matching.get(0);
    }

    void assertNoneOf(Class<?> payloadClass) {
        String type = controls.typeOf(payloadClass);
        assertNoneMatches(type, "Expected no " + type + " event");
    }

    void assertNone() {
        assertNoneMatches(ALL, "Expected no event");
    }

    private void assertNoneMatches(String pattern, String expectation) {
        int found = published(pattern, byte[].class).size();
        if (found > 0) {
            throw failure(expectation, found, "");
        }
    }

    private AssertionError failure(String expectation, int found, String nearest) {
        StringBuilder message = new StringBuilder(expectation)
                .append(", but found ")
                .append(found == 0 ? "none" : found)
                .append('.')
                .append(nearest);
        List<Event<byte[]>> published = published(ALL, byte[].class);
        if (published.isEmpty()) {
            message.append("\nNothing was published").append(forgotten.isEmpty() ? "." : " since forgetPublished().");
        } else {
            message.append("\nPublished:").append(Wording.list(published, Wording::event));
        }
        List<Event<byte[]>> scheduled = controls.scheduled(ALL, byte[].class);
        if (found == 0 && !scheduled.isEmpty()) {
            message.append("\nScheduled, and published only when due (see skipAhead):")
                    .append(Wording.list(scheduled, event -> Wording.event(event) + " at " + event.time()));
        } else if (found == 0 && nearest.isEmpty()) {
            message.append("\nAn event counts once its transaction commits, and a listener's once deliver() has run.");
        }
        return new AssertionError(message.toString());
    }

    private static List<String> identity(Event<?> event) {
        return List.of(event.source(), event.id(), Objects.requireNonNullElse(event.tenant(), ""));
    }
}
