package dev.waybill.internal.tls;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.cert.Certificate;
import java.util.Collections;
import java.util.List;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;

/** Reads certificates and keys. A file that will not do is an {@link IllegalArgumentException} that names it. */
public final class TlsFiles {

    private TlsFiles() {}

    private interface Reading<T> {
        T read() throws IOException, GeneralSecurityException;
    }

    public static TrustManager[] trustPem(Path file) {
        return reading("CA file", file, () -> trust(authorities(Files.readAllBytes(file))));
    }

    public static TrustManager[] trustStore(Path file, char[] password) {
        return reading("trust store", file, () -> trust(KeyStore.getInstance(file.toFile(), password)));
    }

    public static KeyManager[] identityPem(Path chainFile, Path keyFile) {
        List<Certificate> chain =
                reading("certificate", chainFile, () -> Pem.certificates(Files.readAllBytes(chainFile)));
        String algorithm = chain.get(0).getPublicKey().getAlgorithm();
        return reading("private key", keyFile, () -> {
            PrivateKey key = Pem.privateKey(Files.readAllBytes(keyFile), algorithm);
            char[] password = "in memory only".toCharArray();
            KeyStore store = emptyStore();
            store.setKeyEntry("client", key, password, chain.toArray(Certificate[]::new));
            return identity(store, password);
        });
    }

    public static KeyManager[] identityStore(Path file, char[] password) {
        return reading("key store", file, () -> identity(KeyStore.getInstance(file.toFile(), password), password));
    }

    /** For certificates that need not come from a file. */
    public static KeyStore authorities(byte[] pem) throws IOException, GeneralSecurityException {
        KeyStore store = emptyStore();
        for (Certificate certificate : Pem.certificates(pem)) {
            store.setCertificateEntry("ca" + store.size(), certificate);
        }
        return store;
    }

    private static KeyStore emptyStore() throws IOException, GeneralSecurityException {
        KeyStore store = KeyStore.getInstance("PKCS12");
        store.load(null, null);
        return store;
    }

    private static TrustManager[] trust(KeyStore store) throws GeneralSecurityException {
        if (store.size() == 0) {
            throw new GeneralSecurityException(
                    "it has no certificate that is marked as trusted. Add one with: keytool -importcert");
        }
        TrustManagerFactory factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        factory.init(store);
        return factory.getTrustManagers();
    }

    private static KeyManager[] identity(KeyStore store, char[] password) throws GeneralSecurityException {
        for (String alias : Collections.list(store.aliases())) {
            if (store.isKeyEntry(alias)) {
                KeyManagerFactory factory = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
                factory.init(store, password);
                return factory.getKeyManagers();
            }
        }
        throw new GeneralSecurityException("it has no private key.");
    }

    private static <T> T reading(String what, Path file, Reading<T> reading) {
        if (!Files.isReadable(file)) {
            throw new IllegalArgumentException("The " + what + " " + file + " is missing, or may not be read.");
        }
        try {
            return reading.read();
        } catch (IOException | GeneralSecurityException | IllegalArgumentException e) {
            throw new IllegalArgumentException("The " + what + " " + file + " cannot be used: " + e.getMessage(), e);
        }
    }
}
