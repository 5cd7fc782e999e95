package dev.waybill.dashboard.internal.views;

import dev.waybill.Failures;
import dev.waybill.Operations.FailureGroup;
import java.util.List;

/**
 * FAILED events by error, the largest groups first.
 *
 * @param events how many are selected, in these groups and the smaller ones
 * @param more whether there are smaller groups, which a filter would show
 */
public record FailedGroups(List<FailureGroup> groups, long events, boolean more) {

    /** Under a form that has a mistake. */
    public static final FailedGroups NONE = new FailedGroups(List.of(), 0, false);

    private static final int MOST = 200;

    public static FailedGroups read(Visit visit) {
        Failures selection = Selections.read(visit.params());
        List<FailureGroup> groups = visit.operations().failureGroups(selection.limit(MOST + 1));
        return groups.size() > MOST
                ? new FailedGroups(groups.subList(0, MOST), visit.operations().retry(selection.dryRun()), true)
                : new FailedGroups(
                        groups, groups.stream().mapToLong(FailureGroup::count).sum(), false);
    }
}
