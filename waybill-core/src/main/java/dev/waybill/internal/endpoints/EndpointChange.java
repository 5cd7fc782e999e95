package dev.waybill.internal.endpoints;

import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What to set on an endpoint. Null keeps what it has.
 *
 * @param headers an empty value removes the header
 */
public record EndpointChange(
        @Nullable URI url,
        @Nullable List<String> types,
        Map<String, Optional<String>> headers,
        @Nullable String secret,
        int rateCalls,
        @Nullable Duration ratePeriod) {

    @Override
    public String toString() {
        return "A change to an endpoint";
    }
}
