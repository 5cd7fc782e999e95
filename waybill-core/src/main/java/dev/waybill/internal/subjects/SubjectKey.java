package dev.waybill.internal.subjects;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.SealException;
import dev.waybill.internal.fields.SealedValues;
import dev.waybill.internal.store.SubjectKeyTable.Row;
import dev.waybill.spi.Sealer;
import java.io.ByteArrayOutputStream;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A row of the key store, unwrapped. How rows are made is a stored format.
 *
 * @param secret null if the key is destroyed
 * @param until when it must be read again, by {@link System#nanoTime}
 */
record SubjectKey(Row row, @Nullable Secret secret, long until) {

    private static final SecureRandom IDS = new SecureRandom();
    private static final int ID_BYTES = 16;

    /** What the keyring wraps. */
    record Secret(Sealer.DataKey key, SubjectId subject) {}

    static String newId() {
        byte[] id = new byte[ID_BYTES];
        IDS.nextBytes(id);
        return HexFormat.of().formatHex(id);
    }

    static Row newRow(SubjectId subject, Sealer keyring) {
        ByteArrayOutputStream plain = new ByteArrayOutputStream();
        plain.writeBytes(keyring.newSecret());
        plain.writeBytes(subject.bytes());
        return wrap(newId(), plain.toByteArray(), keyring);
    }

    /** Under the keyring's primary keys. */
    static Row rewrap(Row row, Sealer keyring) {
        return wrap(row.id(), unwrap(row, keyring), keyring);
    }

    static SubjectKey of(Row row, Sealer keyring, long until) {
        if (row.wrapped() == null) {
            return new SubjectKey(row, null, until);
        }
        byte[] plain = unwrap(row, keyring);
        Sealer.DataKey key = keyring.dataKey(Arrays.copyOf(plain, Sealer.DataKey.SECRET_BYTES));
        return new SubjectKey(row, new Secret(key, SubjectId.read(plain, Sealer.DataKey.SECRET_BYTES)), until);
    }

    String id() {
        return row.id();
    }

    boolean isCurrent() {
        return System.nanoTime() - until < 0;
    }

    /** Whose new values it seals, if anybody's. */
    @Nullable
    SubjectId sealsFor() {
        return secret == null || row.closed() ? null : secret.subject();
    }

    String seal(byte[] value, byte[] context) {
        return SealedValues.envelope(id(), Objects.requireNonNull(secret).key().encrypt(value, context));
    }

    /** Null if the key is destroyed. */
    byte @Nullable [] open(String envelope, byte[] context) {
        try {
            return secret == null ? null : secret.key().decrypt(SealedValues.ciphertext(envelope), context);
        } catch (GeneralSecurityException e) {
            throw new SealException("The subject's key " + id()
                    + " does not open it. It was changed, or moved from another event or field.");
        }
    }

    private static Row wrap(String id, byte[] plain, Sealer keyring) {
        SubjectId subject = SubjectId.read(plain, Sealer.DataKey.SECRET_BYTES);
        return Row.open(id, subject.tenant(), subject.entry(keyring), keyring.seal(plain, context(id)));
    }

    private static byte[] unwrap(Row row, Sealer keyring) {
        try {
            return keyring.open(Objects.requireNonNull(row.wrapped()), context(row.id()));
        } catch (SealException e) {
            throw new SealException("The subject's key " + row.id() + " cannot be unwrapped. " + e.getMessage());
        }
    }

    private static byte[] context(String id) {
        return ("waybill-subject-key\0" + id).getBytes(UTF_8);
    }
}
