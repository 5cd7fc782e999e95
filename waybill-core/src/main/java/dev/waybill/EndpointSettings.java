package dev.waybill;

import static dev.waybill.internal.check.Arguments.between;
import static dev.waybill.internal.check.Arguments.required;

import dev.waybill.internal.check.TypePattern;
import dev.waybill.internal.webhook.WebhookRules;
import dev.waybill.spi.InternalApi;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What to set on an {@link Endpoint}. Its values often come from a customer, so each is checked at its call. The {@link
 * IllegalArgumentException} quotes no secret, and can be shown to that customer.
 */
public final class EndpointSettings {

    private static final int MAX_TYPES = 200;

    private final Map<String, Optional<String>> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private @Nullable URI url;
    private @Nullable List<String> types;
    private @Nullable String secret;
    private int rateCalls;
    private @Nullable Duration ratePeriod;

    private EndpointSettings() {}

    /** Begins with a URL. A user and password in it are sent as basic authentication. */
    public static EndpointSettings to(String url) {
        EndpointSettings settings = new EndpointSettings();
        settings.url = WebhookRules.endpointUrl(url);
        return settings;
    }

    /** Begins a change that keeps the URL. */
    public static EndpointSettings sameUrl() {
        return new EndpointSettings();
    }

    /** Up to 200 patterns, such as {@code invoice.*}. Without any, a new endpoint gets all of its subscription's types. */
    public EndpointSettings types(String... patterns) {
        between("The number of types", required("list of types", patterns).length, 1, MAX_TYPES);
        types = Stream.of(patterns)
                .map(pattern -> TypePattern.parse(pattern).text())
                .distinct()
                .toList();
        return this;
    }

    /** Adds or replaces a header of every request. Its value is treated as a secret. */
    public EndpointSettings header(String name, String value) {
        String checked = WebhookRules.headerValue(name, value);
        headers.put(name, Optional.of(checked));
        return this;
    }

    public EndpointSettings withoutHeader(String name) {
        headers.put(required("header's name", name), Optional.empty());
        return this;
    }

    /** Spaces its calls evenly, on all nodes together. Retries count too. */
    public EndpointSettings rateLimit(int calls, Duration period) {
        rateCalls = between("The rate limit's calls", calls, 1, 1_000_000);
        ratePeriod = between("The rate limit's period", period, Duration.ofMillis(1), Duration.ofDays(1));
        return this;
    }

    public EndpointSettings withoutRateLimit() {
        rateCalls = 0;
        ratePeriod = Duration.ZERO;
        return this;
    }

    /** Uses a secret that the customer already has, in place of a new one. In a change, the old one ends at once. */
    public EndpointSettings secret(String secret) {
        WebhookRules.key(secret);
        this.secret = secret.strip();
        return this;
    }

    @InternalApi
    public Change toChange() {
        return new Change(url, types, Map.copyOf(headers), secret, rateCalls, ratePeriod);
    }

    /** Null keeps what the endpoint has, and a header's empty value removes it. */
    @InternalApi
    public record Change(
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
}
