package dev.waybill.schema;

import com.google.crypto.tink.AccessesPartialKey;
import com.google.crypto.tink.Aead;
import com.google.crypto.tink.InsecureSecretKeyAccess;
import com.google.crypto.tink.aead.AesGcmKey;
import com.google.crypto.tink.util.SecretBytes;
import dev.waybill.spi.Sealer;
import java.security.GeneralSecurityException;

/** A subject's own AES-256-GCM key. */
final class AesDataKey implements Sealer.DataKey {
    private final Aead aead;

    AesDataKey(byte[] secret) {
        aead = Envelopes.primitive(Crypto.surely(() -> keyOf(secret)));
    }

    /** The envelope's version fixes the rest of the key. */
    @AccessesPartialKey
    private static AesGcmKey keyOf(byte[] secret) throws GeneralSecurityException {
        return AesGcmKey.builder()
                .setParameters(Keys.AES_256_GCM)
                .setKeyBytes(SecretBytes.copyFrom(secret, InsecureSecretKeyAccess.get()))
                .build();
    }

    static byte[] newSecret() {
        return SecretBytes.randomBytes(SECRET_BYTES).toByteArray(InsecureSecretKeyAccess.get());
    }

    @Override
    public byte[] encrypt(byte[] value, byte[] context) {
        return Crypto.surely(() -> aead.encrypt(value, context));
    }

    @Override
    public byte[] decrypt(byte[] ciphertext, byte[] context) throws GeneralSecurityException {
        return aead.decrypt(ciphertext, context);
    }
}
