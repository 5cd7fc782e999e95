package dev.waybill.cli.failed;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.Failures;
import dev.waybill.Operations;
import dev.waybill.Operations.FailureGroup;
import dev.waybill.cli.CommandFailure;
import dev.waybill.cli.TenantOption;
import dev.waybill.cli.When;
import dev.waybill.cli.output.Escape;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that choose FAILED events. */
final class FailureFilter {

    static final int MAX_GROUPS = 1000;

    @Option(
            names = {"-s", "--subscription"},
            paramLabel = "NAME",
            description = "Only this subscription's.")
    private @Nullable String subscription;

    @Option(
            names = {"-g", "--group"},
            paramLabel = "GROUP",
            description = "Only this group, as `failed list` names it.")
    private @Nullable String group;

    @Option(
            names = "--type",
            paramLabel = "PATTERN",
            description = "Only this type. A part may be *, as in 'invoice.*'.")
    private @Nullable String type;

    @Option(
            names = "--error",
            paramLabel = "TEXT",
            description = "Only those whose error or stack trace has this text, in upper or lower case.")
    private @Nullable String error;

    @Option(names = "--since", paramLabel = "TIME", description = "Only those that failed then or later.")
    private @Nullable When since;

    @Option(names = "--until", paramLabel = "TIME", description = "Only those that failed before then.")
    private @Nullable When until;

    /** A group's name, which stays the same from run to run. A tenant's has its own, so that it cannot stand for everyone's. */
    static String nameOf(FailureGroup group, TenantOption tenant) {
        CRC32 sum = new CRC32();
        sum.update((group.subscription() + '\n' + group.error() + tenant.phrase()).getBytes(UTF_8));
        return HexFormat.of().toHexDigits((int) sum.getValue());
    }

    boolean hasGroup() {
        return group != null;
    }

    /** Whether it asks for less than all of a subscription's. */
    boolean narrows() {
        return group != null || type != null || error != null || since != null || until != null;
    }

    /** It leaves out what fails after now, so that a change touches no more than was agreed to. */
    Failures selection(Operations operations, TenantOption tenant, Instant now) {
        Failures chosen = narrowed(subscription == null ? Failures.all() : Failures.of(subscription), now);
        if (group == null) {
            return chosen;
        }
        List<FailureGroup> named = operations.failureGroups(chosen.limit(MAX_GROUPS)).stream()
                .filter(each -> nameOf(each, tenant).equalsIgnoreCase(group))
                .toList();
        if (named.isEmpty()) {
            throw CommandFailure.failed("No FAILED event is in the group " + group + tenant.phrase()
                    + " now. `waybill failed list` names the groups. Give the same --tenant as there, if any.");
        }
        if (named.size() > 1) {
            throw CommandFailure.usage("Two groups have the name " + group + ". Add --subscription or --error.");
        }
        return narrowed(
                Failures.of(named.get(0).subscription()).inGroup(named.get(0).error()), now);
    }

    /** The filters as they were given, but for the group and the subscription, each after a space. */
    String asArguments(Instant now) {
        return (type == null ? "" : " --type " + Escape.word(type))
                + (error == null ? "" : " --error " + Escape.word(error))
                + (since == null ? "" : " --since " + since.at(now))
                + (until == null ? "" : " --until " + until.at(now));
    }

    private Failures narrowed(Failures wide, Instant now) {
        Failures chosen = wide.failedBefore(until == null || until.at(now).isAfter(now) ? now : until.at(now));
        chosen = type == null ? chosen : chosen.ofType(type);
        chosen = error == null ? chosen : chosen.errorContains(error);
        return since == null ? chosen : chosen.failedSince(since.at(now));
    }
}
