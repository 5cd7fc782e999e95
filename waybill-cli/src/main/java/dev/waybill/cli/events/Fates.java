package dev.waybill.cli.events;

import dev.waybill.Operations;
import dev.waybill.Status;
import dev.waybill.Trace;
import dev.waybill.cli.TenantOption;
import dev.waybill.cli.output.Escape;
import dev.waybill.cli.output.Output;
import dev.waybill.cli.output.Table;
import dev.waybill.cli.output.Tone;
import dev.waybill.cli.output.Tone.Styled;
import dev.waybill.cli.output.Words;
import dev.waybill.cli.status.SubscriptionViews;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What became of an event in each subscription, in words. It asks for the status only to explain a queue. */
final class Fates {

    private final Operations operations;
    private final Instant now;
    private @Nullable Status status;

    Fates(Operations operations, Instant now) {
        this.operations = operations;
        this.now = now;
    }

    void print(Output out, Trace.Journey journey) {
        Table table = new Table("", "", "").endingInProse();
        List<String> unwanted = new ArrayList<>();
        for (Trace.Fate fate : journey.fates()) {
            if (fate.state() == Trace.State.NOT_WANTED) {
                unwanted.add(Escape.name(fate.subscription()));
            } else {
                table.row(
                        "  " + Escape.name(fate.subscription()),
                        state(fate.state()),
                        detail(fate, journey.event().tenant()));
            }
        }
        out.table(table);
        if (unwanted.size() == journey.fates().size()) {
            out.line("  ", Tone.WARY.of("No subscription wants it."));
        } else if (!unwanted.isEmpty()) {
            out.line("  ", Tone.QUIET.of("Not wanted by " + String.join(", ", unwanted) + "."));
        }
    }

    private static Styled state(Trace.State state) {
        return switch (state) {
            case FAILED -> Tone.BAD.of("FAILED");
            case APPLIED -> Tone.GOOD.of("applied");
            case WAITING, RETRYING, SKIPPED, EXPIRED, STALE, SET_ASIDE -> Tone.WARY.of(Words.of(state));
            default -> Tone.PLAIN.of(Words.of(state));
        };
    }

    private String detail(Trace.Fate fate, @Nullable String tenant) {
        Instant at = fate.at();
        String when = at == null ? "" : Words.relative(at, now);
        String error = fate.error() == null ? "" : ": " + Words.gist(fate.error());
        String tries = Words.count(fate.attempts(), "attempt");
        return switch (fate.state()) {
            case APPLIED, EXPIRED, SCHEDULED -> at == null ? "" : Words.moment(at, now);
            case FAILED -> when + ", after " + tries + error;
            case RETRYING -> (at != null && at.isAfter(now) ? "again " + when : "due now") + ", after " + tries + error;
            case RUNNING -> "attempt " + fate.attempts();
            case WAITING ->
                "behind " + Escape.name(Objects.requireNonNullElse(fate.behind(), "an earlier event of its key"));
            case SKIPPED -> when + " by " + fate.actor() + ": " + fate.reason();
            case STALE, SET_ASIDE -> when + ": " + fate.error();
            case QUEUED -> obstacle(fate.subscription(), tenant);
            case NOT_WANTED -> "";
        };
    }

    private String obstacle(String subscription, @Nullable String tenant) {
        if (status == null) {
            status = operations.status();
        }
        return status.subscriptions().stream()
                .filter(each -> each.name().equals(subscription))
                .map(each -> obstacle(each, tenant))
                .findFirst()
                .orElse("");
    }

    private static String obstacle(Status.Subscription each, @Nullable String tenant) {
        if (tenant != null && each.pausedTenants().contains(tenant)) {
            return "the subscription is paused" + TenantOption.phrase(tenant);
        }
        return each.paused() || each.unattended() || each.stalled()
                ? "the subscription is " + SubscriptionViews.state(each).text()
                : "";
    }
}
