package dev.waybill;

import static dev.waybill.internal.check.Arguments.between;
import static dev.waybill.internal.check.Arguments.required;

import dev.waybill.internal.check.Arguments;
import dev.waybill.internal.check.Names;
import dev.waybill.internal.check.TypePattern;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A selection of FAILED events. Each call narrows it. It is immutable: use what each call returns. */
public final class Failures {

    private @Nullable String subscription;
    private @Nullable List<Long> positions;
    private @Nullable String id;
    private @Nullable String type;
    private @Nullable String group;
    private @Nullable String errorText;
    private @Nullable Instant since;
    private @Nullable Instant until;
    private @Nullable Long afterPosition;
    private @Nullable String afterSubscription;
    private @Nullable Integer limit;
    private boolean dryRun;

    private Failures() {}

    public static Failures all() {
        return new Failures();
    }

    public static Failures of(String subscription) {
        return all().with(copy -> copy.subscription = Names.label("subscription name", subscription));
    }

    public static Failures only(FailedEvent event) {
        return of(required("event", event).subscription())
                .at(List.of(event.event().position()));
    }

    /** Those at any of these positions of the log, of which there may be up to 1,000. */
    public Failures at(Collection<Long> positions) {
        between("The number of positions", required("positions", positions).size(), 1, 1000);
        return with(copy -> copy.positions = List.copyOf(positions));
    }

    /** Those with this event id. */
    public Failures withId(String id) {
        return with(copy -> copy.id = Names.identifier("event id", id));
    }

    /** Those whose type matches the pattern. */
    public Failures ofType(String pattern) {
        return with(copy -> copy.type = TypePattern.parse(pattern).text());
    }

    /** Those of a {@link Operations.FailureGroup}, by its error. */
    public Failures inGroup(String error) {
        return with(copy -> copy.group = Names.freeText("error", error));
    }

    /** Those whose error, stack trace included, has this text, in upper or lower case. It may not be blank. */
    public Failures errorContains(String text) {
        if (Names.freeText("error text", text).isBlank()) {
            throw new IllegalArgumentException("The error text is blank, so it would select every FAILED event.");
        }
        return with(copy -> copy.errorText = text);
    }

    /** Those that became FAILED at this time or later. */
    public Failures failedSince(Instant time) {
        return with(copy -> copy.since = Arguments.time("time", time));
    }

    /** Those that became FAILED before this time. */
    public Failures failedBefore(Instant time) {
        return with(copy -> copy.until = Arguments.time("time", time));
    }

    /** Those that are listed after this one: the next page. */
    public Failures after(FailedEvent last) {
        return after(required("event", last).event().position())
                .with(copy -> copy.afterSubscription = last.subscription());
    }

    /** Those past this position of the log: the next page, if the selection is of one subscription. */
    public Failures after(long position) {
        return with(copy -> {
            copy.afterPosition = position;
            copy.afterSubscription = null;
        });
    }

    /** The oldest so many. One retry or skip takes up to a million. */
    public Failures limit(int events) {
        return with(copy -> copy.limit = between("limit", events, 1, 1_000_000));
    }

    /** A retry or a skip changes nothing, and answers as the real thing would. */
    public Failures dryRun() {
        return with(copy -> copy.dryRun = true);
    }

    public @Nullable String subscription() {
        return subscription;
    }

    public @Nullable List<Long> positions() {
        return positions;
    }

    public @Nullable String id() {
        return id;
    }

    public @Nullable String type() {
        return type;
    }

    public @Nullable String group() {
        return group;
    }

    public @Nullable String errorText() {
        return errorText;
    }

    public @Nullable Instant since() {
        return since;
    }

    public @Nullable Instant until() {
        return until;
    }

    public @Nullable Long afterPosition() {
        return afterPosition;
    }

    public @Nullable String afterSubscription() {
        return afterSubscription;
    }

    public @Nullable Integer limit() {
        return limit;
    }

    public boolean isDryRun() {
        return dryRun;
    }

    private Failures with(Consumer<Failures> change) {
        Failures copy = new Failures();
        copy.subscription = subscription;
        copy.positions = positions;
        copy.id = id;
        copy.type = type;
        copy.group = group;
        copy.errorText = errorText;
        copy.since = since;
        copy.until = until;
        copy.afterPosition = afterPosition;
        copy.afterSubscription = afterSubscription;
        copy.limit = limit;
        copy.dryRun = dryRun;
        change.accept(copy);
        return copy;
    }
}
