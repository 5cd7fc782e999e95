package dev.waybill.webhook;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;

/** Reads certificates and keys. A file that will not do is an {@link IllegalArgumentException} that names it. */
final class TlsFiles {

    private TlsFiles() {}

    private interface Reading<T> {
        T read() throws IOException, GeneralSecurityException;
    }

    static TrustManager[] trustPem(Path file) {
        return reading("the CA certificates in " + file, () -> {
            KeyStore store = emptyStore();
            for (Certificate certificate : certificates(file)) {
                store.setCertificateEntry("ca" + store.size(), certificate);
            }
            return trust(store);
        });
    }

    static TrustManager[] trustStore(Path file, char[] password) {
        return reading("the trust store " + file, () -> {
            KeyStore store = KeyStore.getInstance(file.toFile(), password);
            if (store.size() == 0) {
                throw new IOException("It holds no certificate that Java trusts. Add one with keytool -importcert.");
            }
            return trust(store);
        });
    }

    static KeyManager[] identityPem(Path chainFile, Path keyFile) {
        List<Certificate> chain = reading("the client certificate " + chainFile, () -> certificates(chainFile));
        return reading("the client key " + keyFile, () -> {
            List<byte[]> keys = blocks(keyFile, "PRIVATE KEY");
            if (keys.isEmpty()) {
                throw new IOException("It has no BEGIN PRIVATE KEY. Convert it with: openssl pkcs8 -topk8 -nocrypt");
            }
            PrivateKey key = KeyFactory.getInstance(chain.get(0).getPublicKey().getAlgorithm())
                    .generatePrivate(new PKCS8EncodedKeySpec(keys.get(0)));
            char[] password = "in memory only".toCharArray();
            KeyStore store = emptyStore();
            store.setKeyEntry("client", key, password, chain.toArray(Certificate[]::new));
            return identity(store, password);
        });
    }

    static KeyManager[] identityStore(Path file, char[] password) {
        return reading("the key store " + file, () -> {
            KeyStore store = KeyStore.getInstance(file.toFile(), password);
            for (String alias : Collections.list(store.aliases())) {
                if (store.isKeyEntry(alias)) {
                    return identity(store, password);
                }
            }
            throw new IOException("It holds no private key.");
        });
    }

    private static List<Certificate> certificates(Path file) throws IOException, GeneralSecurityException {
        List<Certificate> certificates = new ArrayList<>();
        for (byte[] block : blocks(file, "CERTIFICATE")) {
            certificates.add(
                    CertificateFactory.getInstance("X.509").generateCertificate(new ByteArrayInputStream(block)));
        }
        if (certificates.isEmpty()) {
            throw new IOException("It has no BEGIN CERTIFICATE, so it is not in PEM form.");
        }
        return certificates;
    }

    private static List<byte[]> blocks(Path file, String label) throws IOException {
        Matcher block = Pattern.compile("-----BEGIN " + label + "-----([^-]*)-----END")
                .matcher(Files.readString(file, ISO_8859_1));
        return block.results()
                .map(found -> Base64.getMimeDecoder().decode(found.group(1)))
                .toList();
    }

    private static KeyStore emptyStore() throws IOException, GeneralSecurityException {
        KeyStore store = KeyStore.getInstance("PKCS12");
        store.load(null, null);
        return store;
    }

    private static TrustManager[] trust(KeyStore store) throws GeneralSecurityException {
        TrustManagerFactory factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        factory.init(store);
        return factory.getTrustManagers();
    }

    private static KeyManager[] identity(KeyStore store, char[] password) throws GeneralSecurityException {
        KeyManagerFactory factory = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        factory.init(store, password);
        return factory.getKeyManagers();
    }

    private static <T> T reading(String what, Reading<T> reading) {
        try {
            return reading.read();
        } catch (IOException | GeneralSecurityException | IllegalArgumentException e) {
            throw new IllegalArgumentException("Could not read " + what + ": " + e, e);
        }
    }
}
