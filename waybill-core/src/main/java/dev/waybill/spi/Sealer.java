package dev.waybill.spi;

import dev.waybill.SealException;
import java.security.GeneralSecurityException;
import java.util.List;

/** The keys that seal and index values. {@code waybill-schema} has the implementation. It is called from many threads. */
@InternalApi
public interface Sealer {

    /** Returns an envelope that opens only with the same context. */
    String seal(byte[] value, byte[] context);

    /** Throws a {@link SealException} if its key is missing, or if it was not sealed like this with this context. */
    byte[] open(String envelope, byte[] context);

    /** Whether it has the sealing key with this id. */
    boolean canOpen(long keyId);

    /** The blind index entry to store for a field's value. */
    String index(String field, String value);

    /** The entries to search for: one under each index key. */
    List<String> indexes(String field, String value);

    /** Random bytes for {@link #dataKey}. */
    byte[] newSecret();

    DataKey dataKey(byte[] secret);

    /** A key that is no part of the keyring, such as one subject's. */
    @InternalApi
    interface DataKey {
        int SECRET_BYTES = 32;

        byte[] encrypt(byte[] value, byte[] context);

        byte[] decrypt(byte[] ciphertext, byte[] context) throws GeneralSecurityException;
    }
}
