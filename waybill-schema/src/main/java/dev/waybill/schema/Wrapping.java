package dev.waybill.schema;

import com.google.crypto.tink.Aead;
import com.google.crypto.tink.KmsClient;
import com.google.crypto.tink.KmsClients;
import dev.waybill.SetupException;
import java.security.GeneralSecurityException;
import java.util.ServiceLoader;

/** The key of a key management service under which a keyring is saved. */
record Wrapping(String uri, Aead key) {

    static Wrapping lookUp(String uri) {
        try {
            return new Wrapping(uri, client(uri).getAead(uri));
        } catch (GeneralSecurityException e) {
            throw new SetupException(
                    "The wrapping key " + uri + " cannot be used: " + e.getMessage() + ". Put Tink's client for that"
                            + " service on the class path, or register one with KmsClients.add.",
                    e);
        }
    }

    private static KmsClient client(String uri) throws GeneralSecurityException {
        try {
            return KmsClients.get(uri);
        } catch (GeneralSecurityException notRegistered) {
            for (KmsClient offered : ServiceLoader.load(KmsClient.class)) {
                if (offered.doesSupport(uri)) {
                    return offered.withDefaultCredentials();
                }
            }
            throw notRegistered;
        }
    }
}
