package dev.waybill.spring.actuate;

import dev.waybill.Failures;
import dev.waybill.Health;
import dev.waybill.Operations;
import dev.waybill.Status;
import dev.waybill.Waybill;
import dev.waybill.internal.json.JsonForm;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.actuate.endpoint.OperationResponseBody;
import org.springframework.boot.actuate.endpoint.annotation.Endpoint;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.boot.actuate.endpoint.annotation.Selector;

/** {@code /actuator/waybill}. It changes nothing, and shows no payload. */
@Endpoint(id = "waybill")
final class WaybillEndpoint {

    private static final int MAX_FAILURE_GROUPS = 20;
    private static final JsonForm FORM = new JsonForm(WaybillEndpoint::adjust);

    private final Waybill waybill;

    WaybillEndpoint(Waybill waybill) {
        this.waybill = waybill;
    }

    /** All nodes' progress, and what is in the way of the node that answers. */
    @ReadOperation
    public Map<String, @Nullable Object> installation() {
        Status status = waybill.operations().status();
        Health all = status.health();
        Health node = waybill.health();
        Map<String, @Nullable Object> members = FORM.members(status);
        members.put("healthy", all.healthy() && node.healthy());
        members.put("problems", all.problems());
        members.put("nodeProblems", node.problems());
        return OperationResponseBody.of(members);
    }

    /** Null, which is a 404, if there is none of that name. */
    @ReadOperation
    public @Nullable Map<String, @Nullable Object> subscription(@Selector String name) {
        Operations operations = waybill.operations();
        for (Status.Subscription each : operations.status().subscriptions()) {
            if (each.name().equals(name)) {
                List<?> failures = operations.failureGroups(Failures.of(name).limit(MAX_FAILURE_GROUPS));
                return OperationResponseBody.of(FORM.members(Map.of("subscription", each, "failures", failures)));
            }
        }
        return null;
    }

    /** Where the endpoint differs from the command and the dashboard. The manual lists these. */
    private static void adjust(Object report, Map<String, @Nullable Object> members) {
        if (report instanceof Status.Subscription subscription) {
            Duration oldest = subscription.oldest();
            members.put("oldestSeconds", oldest == null ? null : oldest.toSeconds());
            members.put("kind", subscription.kind().name().toLowerCase(Locale.ROOT));
        }
    }
}
