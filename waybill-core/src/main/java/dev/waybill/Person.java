package dev.waybill;

import dev.waybill.internal.check.Arguments;
import dev.waybill.internal.check.Names;
import dev.waybill.internal.check.Text;
import dev.waybill.internal.store.TenantFilter;
import dev.waybill.spi.InternalApi;
import dev.waybill.spi.Sealer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Whose events {@link PersonalData} looks for. Its string shows no sensitive value. */
public final class Person {

    private final @Nullable String key;
    private final @Nullable String field;
    private final @Nullable String subject;
    private final List<String> indexEntries;
    private final @Nullable Sealer keyring;
    private final @Nullable String tenant;

    private Person(
            @Nullable String key,
            @Nullable String field,
            @Nullable String subject,
            List<String> indexEntries,
            @Nullable Sealer keyring,
            @Nullable String tenant) {
        this.tenant = tenant;
        this.keyring = keyring;
        this.key = key;
        this.field = field;
        this.subject = subject;
        this.indexEntries = indexEntries;
    }

    /** The events with this key. */
    public static Person withKey(String eventKey) {
        return new Person(Names.identifier("key", eventKey), null, null, List.of(), null, null);
    }

    /** The events, of any type, in which a field with a blind index has this value. */
    public static Person withField(String field, String value, Sealer keyring) {
        if (Arguments.required("value", value).isBlank()) {
            throw new IllegalArgumentException("The value of " + Text.quote(field) + " is empty, and so is nobody's.");
        }
        return new Person(
                null,
                Names.identifier("field", field),
                null,
                List.copyOf(keyring.indexes(field, value)),
                keyring,
                null);
    }

    /** The values that are about the {@link Subject} with exactly this id, in events of any type. */
    public static Person withSubject(String subject, Sealer keyring) {
        if (Names.identifier("subject", subject).isBlank()) {
            throw new IllegalArgumentException("The subject is blank, and so is nobody.");
        }
        return new Person(null, null, subject, List.of(), Arguments.required("keyring", keyring), null);
    }

    /**
     * The person in one tenant. Without this call, a search that meets any tenant's events is refused, since the same key
     * or value may be someone else's there.
     *
     * @param tenant empty for the events that have none
     */
    public Person inTenant(String tenant) {
        return new Person(
                key,
                field,
                subject,
                indexEntries,
                keyring,
                TenantFilter.of(tenant).tenant());
    }

    public @Nullable String tenant() {
        return tenant;
    }

    public @Nullable String key() {
        return key;
    }

    public @Nullable String field() {
        return field;
    }

    public @Nullable String subject() {
        return subject;
    }

    /** One for each index key, as outside all tenants, or none when the events go by their key. */
    @InternalApi
    public List<String> indexEntries() {
        return indexEntries;
    }

    @InternalApi
    public @Nullable Sealer keyring() {
        return keyring;
    }

    @Override
    public String toString() {
        String unkeyed = field == null ? "one subject" : "one value of " + Text.quote(field);
        return (key == null ? unkeyed : "the key " + Text.quote(key))
                + (tenant == null || tenant.isEmpty() ? "" : " in the tenant " + Text.quote(tenant));
    }
}
