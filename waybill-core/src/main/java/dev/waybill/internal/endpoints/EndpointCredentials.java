package dev.waybill.internal.endpoints;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.waybill.EndpointSettings;
import dev.waybill.SealException;
import dev.waybill.internal.event.Json;
import dev.waybill.internal.fields.SealedValues;
import dev.waybill.internal.store.EndpointRow;
import dev.waybill.internal.store.EndpointStore;
import dev.waybill.internal.webhook.WebhookRules;
import dev.waybill.spi.Sealer;
import java.net.URI;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * All that is secret of an endpoint. It is stored as one JSON object, sealed if there is a keyring.
 *
 * @param previous the secret before the last rotation
 */
public record EndpointCredentials(
        URI url,
        Map<String, String> headers,
        String secret,
        @Nullable String previous) {

    private static final String HEADER = "header.";
    private static final int MAX_HEADER_BYTES = 4096;
    private static final SecureRandom RANDOM = new SecureRandom();

    static String newSecret() {
        byte[] key = new byte[32];
        RANDOM.nextBytes(key);
        return WebhookRules.SECRET_PREFIX + Base64.getEncoder().encodeToString(key);
    }

    /** Throws a {@link SealException} if they are sealed, and do not open with these keys. */
    public static EndpointCredentials open(EndpointRow row, @Nullable Sealer keyring) {
        String json = row.credentials();
        if (json.startsWith(SealedValues.PREFIX)) {
            if (keyring == null) {
                throw new SealException("The secrets of the endpoint " + row.name() + " are sealed. Give the keyring.");
            }
            json = new String(keyring.open(json, context(row.id(), row.tenant())), UTF_8);
        }
        Map<String, String> members = Json.readHeaders(json);
        Map<String, String> headers = new HashMap<>();
        members.forEach((name, value) -> {
            if (name.startsWith(HEADER)) {
                headers.put(name.substring(HEADER.length()), value);
            }
        });
        return new EndpointCredentials(
                URI.create(requireNonNull(members.get("url"))),
                headers,
                requireNonNull(members.get("secret")),
                members.get("previous"));
    }

    public EndpointStore.Secrets stored(long endpoint, String tenant, @Nullable Sealer keyring) {
        Map<String, String> members = new TreeMap<>(Map.of("url", url.toString(), "secret", secret));
        if (previous != null) {
            members.put("previous", previous);
        }
        headers.forEach((name, value) -> members.put(HEADER + name, value));
        String json = Json.writeAscii(members);
        if (keyring == null) {
            return new EndpointStore.Secrets(json, null);
        }
        String envelope = keyring.seal(json.getBytes(UTF_8), context(endpoint, tenant));
        return new EndpointStore.Secrets(envelope, SealedValues.keyId(envelope).orElseThrow());
    }

    public List<String> signing(boolean inOverlap) {
        return inOverlap && previous != null ? List.of(secret, previous) : List.of(secret);
    }

    String shownUrl() {
        return url.getScheme() + "://" + url.getHost() + (url.getPort() < 0 ? "" : ":" + url.getPort())
                + url.getRawPath();
    }

    EndpointCredentials with(EndpointSettings.Change change) {
        Map<String, String> all = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        all.putAll(headers);
        change.headers().forEach((name, value) -> all.compute(name, (same, old) -> value.orElse(null)));
        int bytes = all.entrySet().stream()
                .mapToInt(header -> header.getKey().length() + header.getValue().length())
                .sum();
        if (bytes > MAX_HEADER_BYTES) {
            throw new IllegalArgumentException("The endpoint's headers take more than " + MAX_HEADER_BYTES + " bytes.");
        }
        URI target = Objects.requireNonNullElse(change.url(), url);
        if (target.getRawUserInfo() != null && all.containsKey("Authorization")) {
            throw new IllegalArgumentException(
                    "The endpoint has both a user in its URL and the header Authorization. Remove one.");
        }
        String given = change.secret();
        return given == null
                ? new EndpointCredentials(target, all, secret, previous)
                : new EndpointCredentials(target, all, given, null);
    }

    EndpointCredentials rotated() {
        return new EndpointCredentials(url, headers, newSecret(), secret);
    }

    @Override
    public String toString() {
        return "The credentials of " + shownUrl();
    }

    /** Stored values depend on it, so it never changes. */
    private static byte[] context(long endpoint, String tenant) {
        return String.join("\0", "waybill-endpoint", EndpointRow.nameOf(endpoint), tenant)
                .getBytes(UTF_8);
    }
}
