package dev.waybill.cli.failed;

import dev.waybill.Failures;
import dev.waybill.Operations;
import dev.waybill.Operations.FailureGroup;
import dev.waybill.cli.CommandFailure;
import dev.waybill.cli.ExitStatus;
import dev.waybill.cli.RiskyCommand;
import dev.waybill.cli.TakesTenant;
import dev.waybill.cli.TenantOption;
import dev.waybill.cli.output.Escape;
import dev.waybill.cli.output.Words;
import dev.waybill.cli.status.SubscriptionViews;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** What retrying and skipping share: choosing the events, counting them and asking. */
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
abstract class SettleCommand extends RiskyCommand implements TakesTenant {

    private static final int MOST_AT_ONCE = 1_000_000;
    private static final int MOST_EXAMPLES = 3;

    @Parameters(paramLabel = "ID", description = "The ids of events.")
    private List<String> ids = new ArrayList<>();

    @Option(names = "--all", description = "Every FAILED event, or every one of --subscription.")
    private boolean all;

    @Mixin
    private FailureFilter filter;

    @Option(names = "--limit", paramLabel = "N", description = "Only the oldest so many.")
    private @Nullable Integer limit;

    /** The verb in its forms, such as retry, Retrying and Retried. */
    record Verb(String plain, String going, String done) {}

    abstract Verb verb();

    /** Sentences on what follows from it. */
    abstract String consequences(List<FailureGroup> groups);

    abstract int settle(Operations operations, Failures selection);

    @Override
    protected void checkUsage() {
        if (all && !ids.isEmpty()) {
            throw CommandFailure.usage("Give ids or --all, not both.");
        }
        if (!all && ids.isEmpty() && !filter.narrows() && limit == null) {
            throw CommandFailure.usage("Say which events: their ids, --group, another filter, or --all.");
        }
        if (limit != null && (limit < 1 || limit > MOST_AT_ONCE || !ids.isEmpty())) {
            throw CommandFailure.usage("--limit must be from 1 to 1,000,000, and does not go with ids.");
        }
    }

    @Override
    protected final int change(Operations operations) {
        Failures selection = filter.selection(operations, tenant, operations.now());
        List<Failures> chosen = ids.isEmpty()
                ? List.of(selection.limit(Objects.requireNonNullElse(limit, MOST_AT_ONCE)))
                : ids.stream().distinct().map(selection::withId).toList();
        int expected = chosen.stream().mapToInt(each -> count(operations, each)).sum();
        String field = verb().done().toLowerCase(Locale.ROOT);
        if (expected == 0) {
            return done(Map.of(field, 0), "No FAILED events match" + tenant.phrase() + ".");
        }
        if (!agreed(plan(operations, chosen, expected), Map.of(field, expected))) {
            return ExitStatus.DONE;
        }
        int changed = out.during(
                verb().going() + " " + Words.count(expected, "event"),
                () -> chosen.stream().mapToInt(each -> settle(operations, each)).sum());
        done(
                Map.of(field, changed),
                verb().done() + " " + Words.count(changed, "event") + tenant.phrase() + "."
                        + (changed < expected ? " Someone else dealt with the rest meanwhile." : "")
                        + (changed == MOST_AT_ONCE ? " That is the most at once, so run this again." : ""));
        if (ids.size() == 1) {
            suggest("See how it goes", "trace", ids.get(0));
        } else {
            suggest("See how it goes", "status --watch");
        }
        return ExitStatus.DONE;
    }

    /** One wrong id stops all of them, before anything is changed. */
    private int count(Operations operations, Failures selection) {
        int count = settle(operations, selection.dryRun());
        String id = selection.id();
        if (count == 0 && id != null) {
            throw CommandFailure.failed(FailedShowCommand.notFailed(id));
        }
        if (count > 1 && id != null && tenant.name() == null) {
            List<String> owners = owners(operations, selection);
            if (owners.size() > 1) {
                throw CommandFailure.usage("Several tenants have a FAILED event with the id " + Escape.name(id)
                        + ". Add one of: "
                        + owners.stream()
                                .limit(5)
                                .map(each -> TenantOption.asArgument(each).strip())
                                .collect(Collectors.joining(", "))
                        + ".");
            }
        }
        return count;
    }

    /** The tenants of the oldest thousand, with the empty name for none. */
    private static List<String> owners(Operations operations, Failures selection) {
        return operations.failed(selection.limit(1000)).stream()
                .map(each -> Objects.requireNonNullElse(each.event().tenant(), ""))
                .distinct()
                .sorted()
                .toList();
    }

    private String plan(Operations operations, List<Failures> chosen, int expected) {
        List<FailureGroup> groups = chosen.stream()
                .flatMap(each -> operations.failureGroups(each.limit(FailureFilter.MAX_GROUPS)).stream())
                .toList();
        long matching = groups.stream().mapToLong(FailureGroup::count).sum();
        String subscriptions = groups.stream()
                .map(each -> Escape.name(each.subscription()))
                .distinct()
                .sorted()
                .collect(Collectors.joining(", "));
        boolean everyTenant = tenant.name() == null
                && ids.isEmpty()
                && owners(operations, chosen.get(0)).stream().anyMatch(owner -> !owner.isEmpty());
        return "This will " + verb().plain() + " "
                + (expected < matching ? "the oldest " + Words.number(expected) + " of " : "")
                + Words.count(Math.max(expected, matching), "FAILED event") + " in " + subscriptions + "."
                + examples(groups) + consequences(groups)
                + SubscriptionViews.standstills(
                        operations.status(),
                        groups.stream().map(FailureGroup::subscription).toList())
                + (everyTenant ? " Without --tenant, this is for every tenant." : "");
    }

    private static String examples(List<FailureGroup> groups) {
        List<String> errors = groups.stream()
                .map(each -> "[" + Words.gist(each.example()) + "]")
                .distinct()
                .toList();
        return " Their errors are such as "
                + String.join(" and ", errors.subList(0, Math.min(errors.size(), MOST_EXAMPLES)))
                + (errors.size() > MOST_EXAMPLES ? ", among others." : ".");
    }
}
