package dev.waybill.schema;

import com.google.crypto.tink.Aead;
import com.google.crypto.tink.KmsClient;
import com.google.crypto.tink.KmsClients;
import dev.waybill.SetupException;
import java.security.GeneralSecurityException;
import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.function.UnaryOperator;

/** The key of a key management service under which a keyring is saved. */
record Wrapping(String uri, Aead key) {

    /** Tink's own jars declare no service, so their clients are found by name. */
    private record TinkClient(String scheme, String artifact, String className) {}

    private static final List<TinkClient> TINK_CLIENTS = List.of(
            new TinkClient("aws-kms://", "tink-awskms", "com.google.crypto.tink.integration.awskms.AwsKmsClient"),
            new TinkClient("gcp-kms://", "tink-gcpkms", "com.google.crypto.tink.integration.gcpkms.GcpKmsClient"));

    /** The key that a file names. */
    static Wrapping lookUp(String uri) {
        return find(uri, UnaryOperator.identity());
    }

    /** The key that a user has chosen for a keyring. */
    static Wrapping choose(String uri) {
        return find(uri, VaultAccess::requireNamedVault);
    }

    private static Wrapping find(String uri, UnaryOperator<VaultAccess> check) {
        try {
            Optional<KmsClient> client = registered(uri);
            if (client.isPresent()) {
                return new Wrapping(uri, client.get().getAead(uri));
            }
            if (uri.startsWith(VaultAccess.SCHEME)) {
                VaultAccess access = check.apply(new VaultAccess(uri, System.getenv()));
                return new Wrapping(uri, new VaultKey(access, VaultKey.TIMEOUT));
            }
            return new Wrapping(uri, onClassPath(uri).withDefaultCredentials().getAead(uri));
        } catch (GeneralSecurityException e) {
            throw new SetupException(unusable(uri) + e.getMessage(), e);
        }
    }

    private static Optional<KmsClient> registered(String uri) {
        try {
            return Optional.of(KmsClients.get(uri));
        } catch (GeneralSecurityException none) {
            return Optional.empty();
        }
    }

    private static KmsClient onClassPath(String uri) {
        for (KmsClient offered : ServiceLoader.load(KmsClient.class)) {
            if (offered.doesSupport(uri)) {
                return offered;
            }
        }
        TinkClient known = TINK_CLIENTS.stream()
                .filter(client -> uri.startsWith(client.scheme()))
                .findFirst()
                .orElseThrow(() -> new SetupException(unusable(uri) + "it is not hcvault://, aws-kms:// or gcp-kms://."
                        + " Register Tink's client for that service with KmsClients.add."));
        try {
            return Class.forName(known.className())
                    .asSubclass(KmsClient.class)
                    .getConstructor()
                    .newInstance();
        } catch (ReflectiveOperationException | LinkageError e) {
            throw new SetupException(
                    unusable(uri) + "it needs com.google.crypto.tink:" + known.artifact()
                            + " and its dependencies on the class path, which for the command is WAYBILL_CLASSPATH.",
                    e);
        }
    }

    private static String unusable(String uri) {
        return "The wrapping key " + uri + " cannot be used: ";
    }
}
