package dev.waybill.spring.actuate;

import dev.waybill.Failures;
import dev.waybill.Operations;
import dev.waybill.Status;
import dev.waybill.Waybill;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.actuate.endpoint.annotation.Endpoint;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.boot.actuate.endpoint.annotation.Selector;

/** {@code /actuator/waybill}. It changes nothing, and shows no payload. */
@Endpoint(id = "waybill")
final class WaybillEndpoint {

    private static final int MAX_FAILURE_GROUPS = 20;

    private final Waybill waybill;

    WaybillEndpoint(Waybill waybill) {
        this.waybill = waybill;
    }

    @ReadOperation
    public Descriptors.Installation installation() {
        return Descriptors.Installation.of(waybill.operations().status(), waybill.health());
    }

    /** Null, which is a 404, if there is none of that name. */
    @ReadOperation
    public Descriptors.@Nullable SubscriptionDetail subscription(@Selector String name) {
        Operations operations = waybill.operations();
        for (Status.Subscription each : operations.status().subscriptions()) {
            if (each.name().equals(name)) {
                return Descriptors.SubscriptionDetail.of(
                        each, operations.failureGroups(Failures.of(name).limit(MAX_FAILURE_GROUPS)));
            }
        }
        return null;
    }
}
