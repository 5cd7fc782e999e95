package dev.waybill;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A customer's webhook endpoint. It has none of its secrets. */
public interface Endpoint {

    String id();

    String subscription();

    @Nullable
    String tenant();

    /** Without its user, password and query, which may be secret. */
    String url();

    /** Patterns, which choose among the subscription's types. */
    List<String> types();

    /** How many calls it gets in each {@link #ratePeriod}, or 0 for no limit. */
    int rateCalls();

    Duration ratePeriod();

    Instant addedAt();

    /** Null while it is enabled. */
    @Nullable
    String disabledReason();

    /** Since when every attempt has failed, or null. */
    @Nullable
    Instant failingSince();

    /** How many deliveries it is still owed. */
    long pending();
}
