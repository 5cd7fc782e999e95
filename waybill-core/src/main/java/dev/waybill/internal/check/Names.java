package dev.waybill.internal.check;

import static dev.waybill.internal.check.Arguments.required;
import static dev.waybill.internal.check.Text.quote;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Map;
import java.util.regex.Pattern;

/** The limits on names, keys, ids and headers. The SQL function that publishes applies the same ones. */
public final class Names {

    public static final int MAX_BYTES = 255;

    /** Unicode keeps these two for a program's own use. They part a stored source or key from its tenant. */
    public static final char TENANT_MARK = '\uFDD0';

    public static final char SENDERS_TENANT_MARK = '\uFDD1';

    /** With these, two tenants' names could look alike. Joiners are not among them, since some languages need those. */
    private static final String UNSEEN = "\u200B\u200E\u200F\u2028\u2029\u202A\u202B\u202C\u202D\u202E\u2060"
            + "\u2066\u2067\u2068\u2069\uFEFF" + TENANT_MARK + SENDERS_TENANT_MARK;

    private static final int MAX_TENANT_BYTES = 100;
    private static final int MAX_TEXT_BYTES = 2048;
    private static final int MAX_HEADER_BYTES = 16 * 1024;
    private static final Pattern HEADER_NAME = Pattern.compile("[A-Za-z0-9._-]{1,255}");

    private Names() {}

    /** A key, an id or a source: any text of 1 to 255 bytes. */
    public static String identifier(String what, String value) {
        if (required(what, value).isEmpty()) {
            throw new IllegalArgumentException("The " + what + " is empty. Give it at least one character.");
        }
        if (value.length() > MAX_BYTES || Text.storedSize(what, value) > MAX_BYTES) {
            throw new IllegalArgumentException(
                    "The " + what + " takes more than " + MAX_BYTES + " bytes in UTF-8. Shorten it.");
        }
        return value;
    }

    /** A name that people read and type. */
    public static String label(String what, String value) {
        if (identifier(what, value).isBlank() || value.chars().anyMatch(Character::isISOControl)) {
            throw new IllegalArgumentException(
                    "The " + what + " " + quote(value) + " is blank or has control characters. Use printable text.");
        }
        return value;
    }

    public static String tenant(String tenant) {
        if (identifier("tenant", tenant).getBytes(UTF_8).length > MAX_TENANT_BYTES
                || Character.isSpaceChar(tenant.charAt(0))
                || Character.isSpaceChar(tenant.charAt(tenant.length() - 1))
                || tenant.chars().anyMatch(c -> Character.isISOControl(c) || UNSEEN.indexOf(c) >= 0)) {
            throw new IllegalArgumentException("The tenant " + quote(tenant) + " is malformed. Give up to "
                    + MAX_TENANT_BYTES + " bytes of printable text, with no space around it.");
        }
        return tenant;
    }

    /** An operator's free text, of up to 2 KiB. */
    public static String freeText(String what, String value) {
        if (required(what, value).length() > MAX_TEXT_BYTES || Text.storedSize(what, value) > MAX_TEXT_BYTES) {
            throw new IllegalArgumentException(
                    "The " + what + " takes more than " + MAX_TEXT_BYTES + " bytes. Shorten it.");
        }
        return value;
    }

    /** Why an operator gives something up. */
    public static void reason(String reason) {
        if (freeText("reason", reason).isBlank()) {
            throw new IllegalArgumentException("The reason is blank. Say why, for whoever asks later.");
        }
    }

    public static String eventType(String type) {
        for (String part : identifier("event type", type).split("\\.", -1)) {
            if (!isTypePart(part)) {
                throw new IllegalArgumentException("The event type " + quote(type) + " is malformed."
                        + " Join parts with single dots, without spaces or *, as in sales.invoice.paid.");
            }
        }
        return type;
    }

    public static boolean isTypePart(String part) {
        return !part.isEmpty() && part.chars().noneMatch(c -> c <= ' ' || (c >= 0x7F && c <= 0xA0) || c == '*');
    }

    public static void headers(Map<String, String> headers) {
        long bytes = 0;
        for (Map.Entry<String, String> header : headers.entrySet()) {
            String name = required("header name", header.getKey());
            if (!HEADER_NAME.matcher(name).matches()) {
                throw new IllegalArgumentException("The header name " + quote(name) + " is not allowed."
                        + " Use 1 to 255 ASCII letters, digits, dots, dashes or underscores.");
            }
            String what = "value of the header " + name;
            String value = required(what, header.getValue());
            bytes +=
                    name.length() + (value.length() > MAX_HEADER_BYTES ? value.length() : Text.storedSize(what, value));
            if (bytes > MAX_HEADER_BYTES) {
                throw new IllegalArgumentException(
                        "The headers take more than " + MAX_HEADER_BYTES + " bytes. Move the data into the payload.");
            }
        }
    }
}
