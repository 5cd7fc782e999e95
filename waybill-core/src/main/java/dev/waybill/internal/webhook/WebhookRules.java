package dev.waybill.internal.webhook;

import static dev.waybill.internal.check.Arguments.required;

import java.net.URI;
import java.net.URISyntaxException;
import java.util.Base64;
import java.util.Locale;
import java.util.regex.Pattern;

/** Each check throws an {@link IllegalArgumentException} that quotes no secret. */
public final class WebhookRules {

    public static final String SECRET_PREFIX = "whsec_";

    private static final int MIN_KEY_BYTES = 16;
    private static final int MAX_URL_CHARS = 2048;

    /** Set by the sender or its HTTP client, or they change how the request is framed. */
    private static final Pattern OWN_HEADER = Pattern.compile(
            "ce-.*|webhook-(id|timestamp|signature)|waybill-(envelope|signature)|idempotency-key"
                    + "|content-(type|length|encoding)|connection|expect|host|keep-alive|te|trailer|transfer-encoding|upgrade",
            Pattern.CASE_INSENSITIVE);

    private WebhookRules() {}

    public static boolean isOwnHeader(String name) {
        return OWN_HEADER.matcher(name).matches();
    }

    /** Checks a configured header, and returns its value without spaces around it. */
    public static String headerValue(String name, String value) {
        if (!required("header's name", name).matches("[A-Za-z0-9!#$%&'*+.^_`|~-]+")) {
            throw new IllegalArgumentException(
                    "A header's name is empty, or has a space, a colon or another character that HTTP forbids.");
        }
        if (isOwnHeader(name)) {
            throw new IllegalArgumentException("The header " + name + " is the webhook's own to set. Remove it.");
        }
        String text = required("header's value", value).strip();
        if (!text.chars().allMatch(c -> c >= ' ' && c < 0x7F)) {
            throw new IllegalArgumentException("The value of the header " + name + " is not printable ASCII.");
        }
        return text;
    }

    /** The key in a secret of the Standard Webhooks scheme. */
    public static byte[] key(String text) {
        String secret = required("webhook secret", text).strip();
        String advice = " Make one with: echo whsec_$(openssl rand -base64 32)";
        byte[] key;
        try {
            key = Base64.getDecoder()
                    .decode(secret.startsWith(SECRET_PREFIX) ? secret.substring(SECRET_PREFIX.length()) : secret);
        } catch (IllegalArgumentException quotesTheSecret) {
            throw new IllegalArgumentException("The webhook secret is not whsec_ followed by base64." + advice);
        }
        if (key.length < MIN_KEY_BYTES) {
            throw new IllegalArgumentException("The webhook secret holds fewer than " + MIN_KEY_BYTES
                    + " bytes, so it could be guessed." + advice);
        }
        return key;
    }

    /** A customer's URL, in ASCII. */
    public static URI endpointUrl(String text) {
        URI url;
        try {
            url = new URI(new URI(withinLimit(required("URL", text).strip())).toASCIIString());
        } catch (URISyntaxException quotesTheUrl) {
            throw malformed("is malformed: " + quotesTheUrl.getReason().toLowerCase(Locale.ROOT));
        }
        withinLimit(url.toString());
        if (!String.valueOf(url.getScheme()).matches("(?i)https?") || url.getRawFragment() != null) {
            throw malformed("must begin with https:// or http://, and have no # part");
        }
        if (url.getHost() == null || url.getPort() == 0 || url.getPort() > 65_535) {
            throw malformed(
                    "has a malformed host or port. A host's name has only ASCII letters, digits, dashes and dots");
        }
        return url;
    }

    private static String withinLimit(String url) {
        if (url.length() > MAX_URL_CHARS) {
            throw malformed("has more than " + MAX_URL_CHARS + " characters");
        }
        return url;
    }

    private static IllegalArgumentException malformed(String how) {
        return new IllegalArgumentException("The endpoint's URL " + how + ".");
    }
}
