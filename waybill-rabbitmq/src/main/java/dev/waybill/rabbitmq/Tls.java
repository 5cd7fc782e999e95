package dev.waybill.rabbitmq;

import static dev.waybill.rabbitmq.Checks.required;

import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.util.Collections;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/**
 * Whom a connection trusts, and which certificate it shows. A file is read, or refused, at the call that names it. It is
 * immutable: use what each call returns.
 */
public final class Tls {

    private final TrustManager @Nullable [] trust;
    private final KeyManager @Nullable [] keys;

    private Tls(TrustManager @Nullable [] trust, KeyManager @Nullable [] keys) {
        this.trust = trust;
        this.keys = keys;
    }

    /** Trusts what the JVM trusts, and shows no certificate. */
    public static Tls defaults() {
        return new Tls(null, null);
    }

    /** Trusts only the certificates in a PEM file. */
    public Tls caCertificate(Path pem) {
        return read("CA file", pem, () -> {
            KeyStore store = emptyStore();
            for (Certificate certificate : Pem.certificates(pem)) {
                store.setCertificateEntry("ca" + store.size(), certificate);
            }
            return trusting(store);
        });
    }

    /** Trusts only the certificates in a PKCS #12 or JKS file. */
    public Tls trustStore(Path file, String password) {
        char[] secret = required("trust store's password", password).toCharArray();
        return read("trust store", file, () -> trusting(KeyStore.getInstance(file.toFile(), secret)));
    }

    /** Shows the certificate chain in one PEM file, whose unencrypted PKCS #8 key is in another or in the same. */
    public Tls clientCertificate(Path pem, Path key) {
        Certificate[] chain = read("certificate", pem, () -> Pem.certificates(pem));
        return read("private key", key, () -> {
            KeyStore store = emptyStore();
            char[] none = {};
            store.setKeyEntry(
                    "client", Pem.privateKey(key, chain[0].getPublicKey().getAlgorithm()), none, chain);
            return showing(store, none);
        });
    }

    /** Shows the certificate in a PKCS #12 or JKS file, whose key has the same password. */
    public Tls keyStore(Path file, String password) {
        char[] secret = required("key store's password", password).toCharArray();
        return read("key store", file, () -> showing(KeyStore.getInstance(file.toFile(), secret), secret));
    }

    SSLContext context() {
        try {
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(keys, trust, null);
            return context;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("This JVM cannot set up TLS.", e);
        }
    }

    private Tls trusting(KeyStore store) throws GeneralSecurityException {
        if (store.size() == 0) {
            throw new GeneralSecurityException("it has no certificate that is marked as trusted");
        }
        TrustManagerFactory factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        factory.init(store);
        return new Tls(factory.getTrustManagers(), keys);
    }

    private Tls showing(KeyStore store, char[] password) throws GeneralSecurityException {
        for (String alias : Collections.list(store.aliases())) {
            if (store.isKeyEntry(alias)) {
                KeyManagerFactory factory = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
                factory.init(store, password);
                return new Tls(trust, factory.getKeyManagers());
            }
        }
        throw new GeneralSecurityException("it has no private key");
    }

    private static KeyStore emptyStore() throws IOException, GeneralSecurityException {
        KeyStore store = KeyStore.getInstance("PKCS12");
        store.load(null, null);
        return store;
    }

    private static <T> T read(String what, Path file, Reading<T> reading) {
        if (!required(what, file).toFile().canRead()) {
            throw new IllegalArgumentException("The " + what + " " + file + " is missing, or may not be read.");
        }
        try {
            return reading.get();
        } catch (IOException | GeneralSecurityException e) {
            throw new IllegalArgumentException("The " + what + " " + file + " cannot be used: " + e.getMessage(), e);
        }
    }

    private interface Reading<T> {
        T get() throws IOException, GeneralSecurityException;
    }
}
