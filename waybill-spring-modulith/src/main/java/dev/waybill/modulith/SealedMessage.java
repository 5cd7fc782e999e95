package dev.waybill.modulith;

import dev.waybill.PermanentFailure;
import dev.waybill.Sensitive;
import dev.waybill.Subject;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/**
 * A {@link StoredMessage} that is encrypted whole, since its fields cannot be told apart once a converter has written them.
 * Its key is the XOR of one random share for each subject. The node seals the shares, so erasing any of the subjects
 * makes the message unreadable. This is a stored format too.
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record SealedMessage(List<Share> shares, byte[] ciphertext) {

    private static final int KEY_BYTES = 32;
    private static final SecureRandom RANDOM = new SecureRandom();

    /** Without a subject, the keyring seals it. Both are null after an erasure. */
    record Share(
            @Subject @Sensitive @Nullable String subject,
            @Sensitive byte @Nullable [] secret) {}

    static SealedMessage of(byte[] message, Set<String> subjects) {
        List<Share> shares = new ArrayList<>();
        for (String subject : subjects.isEmpty() ? Collections.<String>singleton(null) : subjects) {
            byte[] secret = new byte[KEY_BYTES];
            RANDOM.nextBytes(secret);
            shares.add(new Share(subject, secret));
        }
        return new SealedMessage(shares, crypt(Cipher.ENCRYPT_MODE, shares, message));
    }

    byte[] open() {
        return crypt(Cipher.DECRYPT_MODE, shares, ciphertext);
    }

    private static byte[] crypt(int mode, List<Share> shares, byte[] input) {
        byte[] key = new byte[KEY_BYTES];
        for (Share share : shares) {
            byte[] secret = share.secret();
            if (secret == null) {
                throw new PermanentFailure("Somebody whom this message is about has been erased. Skip it.");
            }
            for (int i = 0; i < KEY_BYTES; i++) {
                key[i] ^= secret[i];
            }
        }
        try {
            Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
            // A key encrypts only one message, so the nonce can be constant.
            cipher.init(mode, new SecretKeySpec(key, "AES"), new GCMParameterSpec(128, new byte[12]));
            return cipher.doFinal(input);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("The message could not be encrypted or decrypted.", e);
        }
    }
}
