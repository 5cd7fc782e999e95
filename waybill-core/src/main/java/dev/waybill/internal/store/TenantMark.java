package dev.waybill.internal.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.internal.check.Names;
import org.jspecify.annotations.Nullable;

/**
 * What ends the stored source and key of a tenant's event: a character that no name may have, and the tenant's name. So
 * every claim, version, queue and index entry is the tenant's own, in tables whose keys know nothing of tenants.
 *
 * @param name empty for no tenant
 * @param trusted false if only a message's sender has named it, which keeps ids apart and enters no tenant
 */
public record TenantMark(String name, boolean trusted) {

    public static final TenantMark NONE = new TenantMark("", true);

    /** For null too, which like the empty name stands for none. */
    public static TenantMark of(@Nullable String tenant) {
        return tenant == null || tenant.isEmpty() ? NONE : new TenantMark(Names.tenant(tenant), true);
    }

    public static TenantMark in(String storedSource) {
        int at = Math.max(storedSource.indexOf(Names.TENANT_MARK), storedSource.indexOf(Names.SENDERS_TENANT_MARK));
        return at < 0
                ? NONE
                : new TenantMark(storedSource.substring(at + 1), storedSource.charAt(at) == Names.TENANT_MARK);
    }

    /** A source as its publisher gave it. */
    public static String plainSource(String storedSource) {
        return in(storedSource).off(storedSource);
    }

    public static @Nullable String plainKey(String storedSource, @Nullable String storedKey) {
        return storedKey == null ? null : in(storedSource).off(storedKey);
    }

    public boolean isNone() {
        return name.isEmpty();
    }

    /** The tenant to enter, or null. */
    public @Nullable String tenant() {
        return trusted && !isNone() ? name : null;
    }

    public TenantMark untrusted() {
        return isNone() ? this : new TenantMark(name, false);
    }

    /** Marks a source or a key, or refuses it. */
    public String on(String what, String plain) {
        if (plain.indexOf(Names.TENANT_MARK) >= 0 || plain.indexOf(Names.SENDERS_TENANT_MARK) >= 0) {
            throw new IllegalArgumentException(
                    "The " + what + " has U+FDD0 or U+FDD1, which are kept for marking a tenant. Remove or encode it.");
        }
        if (isNone()) {
            return plain;
        }
        String stored = plain + suffix();
        if (stored.getBytes(UTF_8).length > Names.MAX_BYTES) {
            throw new IllegalArgumentException("The " + what + " and the tenant together take more than "
                    + (Names.MAX_BYTES - 3) + " bytes in UTF-8. Shorten one.");
        }
        return stored;
    }

    public String off(String stored) {
        String suffix = suffix();
        return stored.endsWith(suffix) ? stored.substring(0, stored.length() - suffix.length()) : stored;
    }

    String suffix() {
        return isNone() ? "" : (trusted ? Names.TENANT_MARK : Names.SENDERS_TENANT_MARK) + name;
    }
}
