package dev.waybill.internal.sealing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.internal.event.JsonWalk;
import dev.waybill.internal.fields.SealedValues;
import dev.waybill.internal.fields.SensitiveFields;
import dev.waybill.internal.store.TenantMark;
import dev.waybill.spi.Sealer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/**
 * The blind index's entries. A value's <em>plain</em> entry is {@code <key id>:<HMAC>}. A tenant's events have {@code <key
 * id>:~<scope>:<HMAC>} in its place, made of the plain one. The scope stands for the tenant, so that a search that names
 * none can find out which there are. Entries are stored, so how they are made never changes.
 */
public final class IndexEntries {

    /** Follows the key's id in a tenant's entry, and sorts after every plain one of that key. */
    public static final String SCOPED = ":~";

    private static final int SCOPE_BYTES = 8;

    private IndexEntries() {}

    /** For a payload in the clear. */
    public static List<String> of(byte[] payload, SensitiveFields.Found found, TenantMark whose, Sealer keys) {
        Set<String> entries = new TreeSet<>();
        for (SensitiveFields.Indexed each : found.indexed()) {
            String text =
                    JsonWalk.scalar(payload, each.value().start(), each.value().end());
            // An empty value is nobody's in particular.
            if (text != null
                    && !text.isBlank()
                    && !text.equals(SealedValues.ERASED)
                    && !SealedValues.isEnvelope(text)) {
                entries.add(inTenant(keys.index(each.field(), text), whose.name(), keys));
            }
        }
        return List.copyOf(entries);
    }

    /** What a tenant has in place of a plain entry. The empty name stands for none. */
    public static String inTenant(String plain, String tenant, Sealer keys) {
        if (tenant.isEmpty()) {
            return plain;
        }
        try {
            byte[] digest = MessageDigest.getInstance("SHA-256").digest(tenant.getBytes(UTF_8));
            return inScope(plain, HexFormat.of().formatHex(digest, 0, SCOPE_BYTES), keys);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every JDK has SHA-256.", e);
        }
    }

    public static String inScope(String plain, String scope, Sealer keys) {
        String key = keyOf(plain);
        String entry = keys.indexes("~" + scope, plain).stream()
                .filter(each -> keyOf(each).equals(key))
                .findFirst()
                .orElseThrow();
        return key + SCOPED + scope + entry.substring(key.length());
    }

    public static String keyOf(String entry) {
        return entry.substring(0, entry.indexOf(':'));
    }

    /** Of a tenant's entry. */
    public static String scopeOf(String entry) {
        return entry.substring(entry.indexOf(SCOPED) + SCOPED.length(), entry.lastIndexOf(':'));
    }
}
