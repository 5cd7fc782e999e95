package dev.waybill.internal.store;

import static dev.waybill.internal.check.Arguments.required;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.internal.check.Text;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Where an installation's tables are. Both parts end up in SQL text, so only harmless characters are allowed.
 *
 * @param schema null to take it from the connection
 */
public record TableNames(@Nullable String schema, String prefix) {

    /** The tables whose sizes the status reports, without their prefix. */
    public static final List<String> GROWING = List.of(
            "outbox",
            "log",
            "key",
            "pending",
            "claim",
            "request",
            "accepted_version",
            "scheduled",
            "dropped",
            "action",
            "set_aside",
            "stale",
            "endpoint",
            "endpoint_queue",
            "delivery",
            "delivery_attempt",
            "pruned_claims",
            "tenant_positions",
            "blind_index",
            "subject_key");

    private static final Pattern SCHEMA = Pattern.compile("[\\p{L}\\p{N}_][\\p{L}\\p{N}_ .@-]*");
    /** Short enough for the longest name to fit in 63 bytes. */
    private static final Pattern PREFIX = Pattern.compile("[a-z][a-z0-9_]{0,29}");

    public static final TableNames DEFAULT = new TableNames(null, "waybill_");

    public TableNames inSchema(String name) {
        if (required("schema", name).getBytes(UTF_8).length > 63
                || !SCHEMA.matcher(name).matches()) {
            throw new IllegalArgumentException("Waybill cannot use the schema " + Text.quote(name)
                    + ". Give a name of up to 63 bytes, without quotes: letters, digits, spaces and _ . @ -");
        }
        return new TableNames(name, prefix);
    }

    public TableNames withPrefix(String name) {
        if (!PREFIX.matcher(required("prefix", name)).matches()) {
            throw new IllegalArgumentException("Waybill cannot use the prefix " + Text.quote(name)
                    + ". Give up to 30 lower-case letters, digits and underscores, starting with a letter.");
        }
        return new TableNames(schema, name);
    }
}
