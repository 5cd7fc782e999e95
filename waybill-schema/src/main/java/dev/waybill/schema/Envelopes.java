package dev.waybill.schema;

import com.google.crypto.tink.Aead;
import com.google.crypto.tink.Key;
import com.google.crypto.tink.KeysetHandle;
import com.google.crypto.tink.RegistryConfiguration;
import dev.waybill.SealException;
import dev.waybill.internal.fields.SealedValues;
import java.security.GeneralSecurityException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;

/** Seals and opens single values. Each key has its own primitive, so that a missing key is told from a wrong one. */
final class Envelopes {

    private final Map<Long, Aead> byId = new LinkedHashMap<>();
    private final long primary;

    Envelopes(KeysetHandle keyset) {
        primary = Keys.id(keyset.getPrimary());
        for (KeysetHandle.Entry entry : Keys.entries(keyset)) {
            byId.put(Keys.id(entry), primitive(entry.getKey()));
        }
    }

    /** The key has no prefix, so its id in the keyset shows nowhere. */
    static Aead primitive(Key key) {
        return Crypto.surely(() -> KeysetHandle.newBuilder()
                .addEntry(KeysetHandle.importKey(key).withFixedId(1).makePrimary())
                .build()
                .getPrimitive(RegistryConfiguration.get(), Aead.class));
    }

    String seal(byte[] value, byte[] context) {
        Aead key = Objects.requireNonNull(byId.get(primary));
        return SealedValues.envelope(primary, Crypto.surely(() -> key.encrypt(value, context)));
    }

    byte[] open(String envelope, byte[] context) {
        if (SealedValues.subjectKeyId(envelope).isPresent()) {
            throw new SealException("It is sealed with a subject's key. Open it with Waybill.subjectKeys().");
        }
        long id = SealedValues.keyId(envelope)
                .orElseThrow(() -> new SealException("It is not an envelope of version 1, or it was damaged."));
        Aead key = byId.get(id);
        if (key == null) {
            throw new SealException(
                    "It needs the key " + id + ", and the keyring has only " + byId.keySet() + ". Add that key to it.");
        }
        try {
            return key.decrypt(SealedValues.ciphertext(envelope), context);
        } catch (GeneralSecurityException e) {
            throw refused(id);
        }
    }

    private static SealException refused(long id) {
        return new SealException("The key " + id + " does not open it. It was changed, or moved from another event or"
                + " field, or this is another key with the same id.");
    }
}
