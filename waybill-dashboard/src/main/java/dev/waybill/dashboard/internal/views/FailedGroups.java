package dev.waybill.dashboard.internal.views;

import dev.waybill.Operations.FailureGroup;
import java.util.List;

/**
 * FAILED events by error, the largest groups first.
 *
 * @param more whether there are smaller groups, which a filter would show
 */
public record FailedGroups(List<FailureGroup> groups, boolean more) {
    private static final int MOST = 200;

    public static FailedGroups read(Visit visit) {
        List<FailureGroup> groups =
                visit.operations().failureGroups(Selections.read(visit.params()).limit(MOST + 1));
        return new FailedGroups(groups.stream().limit(MOST).toList(), groups.size() > MOST);
    }

    public long events() {
        return groups.stream().mapToLong(FailureGroup::count).sum();
    }
}
