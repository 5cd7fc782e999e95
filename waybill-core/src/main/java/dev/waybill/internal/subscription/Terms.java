package dev.waybill.internal.subscription;

import dev.waybill.Retry;
import java.time.Duration;
import java.util.List;

/** The options that every kind of subscription has. */
public record Terms(
        String name,
        List<String> formerNames,
        History history,
        boolean ordered,
        boolean keepSealed,
        Retry retry,
        Duration timeout) {}
