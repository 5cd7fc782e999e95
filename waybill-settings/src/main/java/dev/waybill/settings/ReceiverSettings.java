package dev.waybill.settings;

import static java.util.Objects.requireNonNullElse;

import dev.waybill.webhook.WebhookVerifier;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A path at which the application takes signed requests.
 *
 * @param path Where to take requests, such as /hooks/payments.
 * @param secret The sender's secret. To rotate, list the old and the new.
 * @param sender Who signs, or how: waybill, standard, svix, stripe, github or hmac.
 * @param header For the sender hmac, the header that holds the signature.
 * @param hash For the sender hmac, the hash function. Default: sha256.
 * @param tolerance How far a request's timestamp may be off. Default: 5m.
 * @param maxBodyBytes Largest body. The default is also the most: 4 MiB, or max-payload-bytes if that is larger.
 */
public record ReceiverSettings(
        @Nullable String path,
        List<String> secret,
        @Nullable Sender sender,
        @Nullable String header,
        @Nullable Hash hash,
        @Nullable Duration tolerance,
        @Nullable Integer maxBodyBytes) {

    private static final Pattern PATH = Pattern.compile("(/[\\w~-][\\w.~-]*)+");

    public enum Sender {
        WAYBILL,
        STANDARD,
        SVIX,
        STRIPE,
        GITHUB,
        HMAC
    }

    /** The verifier's own cannot be named here, since its module may be absent. */
    public enum Hash {
        SHA1,
        SHA256,
        SHA512
    }

    /**
     * Empty only after a mistake.
     *
     * @param maxPayloadBytes the node's setting
     */
    public Optional<WebhookVerifier> verifier(Place place, @Nullable Integer maxPayloadBytes) {
        place.require("path", "secret");
        if (!place.has("sender")) {
            place.in("sender").wrong("Say who signs. " + Input.expectation(Sender.class));
        }
        boolean hasPath = place.in("path").use(path, it -> {
            if (!PATH.matcher(it).matches()) {
                throw new IllegalArgumentException("Give a plain path, such as /hooks/payments.");
            }
        });
        if (sender == null || !hasHeaderIfNeeded(place)) {
            return Optional.empty();
        }
        return place.in("secret")
                .make(secret.isEmpty() ? null : secret, secrets -> withSecrets(sender, secrets))
                .map(verifier -> place.in("tolerance").change(verifier, tolerance, WebhookVerifier::withTolerance))
                .map(verifier -> place.in("max-body-bytes")
                        .change(verifier, requireNonNullElse(maxPayloadBytes, 0), this::limited))
                .filter(verifier -> hasPath);
    }

    private boolean hasHeaderIfNeeded(Place place) {
        if (sender != Sender.HMAC) {
            place.refuse("It is only for the sender hmac.", "header", "hash");
            return true;
        }
        place.require("header");
        // Tried with a sound secret, so that a mistake in the header is not shown at the secret's line.
        return place.in("header").use(header, name -> create(Sender.HMAC, "0".repeat(32)));
    }

    /** An inbox cuts a larger body as it sets it aside, which would lose a delivery that was answered with 200. */
    private WebhookVerifier limited(WebhookVerifier usual, int maxPayloadBytes) {
        int kept = Math.max(usual.maxBodyBytes(), maxPayloadBytes);
        if (maxBodyBytes != null && maxBodyBytes > kept) {
            throw new IllegalArgumentException(
                    "The inbox keeps only " + kept + " bytes of a body. Raise max-payload-bytes instead.");
        }
        return usual.withMaxBodyBytes(requireNonNullElse(maxBodyBytes, kept));
    }

    private WebhookVerifier withSecrets(Sender signer, List<String> secrets) {
        WebhookVerifier verifier = create(signer, secrets.get(0));
        for (String next : secrets.subList(1, secrets.size())) {
            verifier = verifier.withSecret(next);
        }
        return verifier;
    }

    private WebhookVerifier create(Sender signer, String first) {
        return switch (signer) {
            case WAYBILL -> WebhookVerifier.waybill(first);
            case STANDARD -> WebhookVerifier.standard(first);
            case SVIX -> WebhookVerifier.svix(first);
            case STRIPE -> WebhookVerifier.stripe(first);
            case GITHUB -> WebhookVerifier.github(first);
            case HMAC ->
                WebhookVerifier.hmac(
                        requireNonNullElse(header, ""),
                        WebhookVerifier.Hash.valueOf(
                                requireNonNullElse(hash, Hash.SHA256).name()),
                        first);
        };
    }
}
