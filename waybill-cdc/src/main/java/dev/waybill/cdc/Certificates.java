package dev.waybill.cdc;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.internal.tls.TlsFiles;
import java.io.ByteArrayInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import java.util.Optional;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;

/** The certificates that a MySQL or MariaDB URL names, or else the JVM's. */
record Certificates(JdbcUrl url) {

    private static final String CLASS_PATH = "classpath:";

    SSLContext context(boolean verify) throws GeneralSecurityException, IOException {
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(own(), verify ? trusted() : new TrustManager[] {new AnyServer()}, null);
        return context;
    }

    private KeyManager @Nullable [] own() throws GeneralSecurityException, IOException {
        Optional<String> place = url.parameter("clientCertificateKeyStoreUrl", "keyStore")
                .or(() -> Optional.ofNullable(System.getProperty("javax.net.ssl.keyStore")));
        if (place.isEmpty()) {
            return null;
        }
        Optional<String> password = url.parameter("clientCertificateKeyStorePassword", "keyStorePassword")
                .or(() -> Optional.ofNullable(System.getProperty("javax.net.ssl.keyStorePassword")));
        KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        keys.init(
                load(place.get(), url.parameter("clientCertificateKeyStoreType", "keyStoreType"), password),
                url.parameter("keyPassword").or(() -> password).orElse("").toCharArray());
        return keys.getKeyManagers();
    }

    private TrustManager[] trusted() throws GeneralSecurityException, IOException {
        Optional<String> pem = url.parameter("serverSslCert");
        Optional<String> place = url.parameter("trustCertificateKeyStoreUrl", "trustStore");
        KeyStore store = null;
        if (pem.isPresent()) {
            store = fromPem(pem.get());
        } else if (place.isPresent()) {
            store = load(
                    place.get(),
                    url.parameter("trustCertificateKeyStoreType", "trustStoreType"),
                    url.parameter("trustCertificateKeyStorePassword", "trustStorePassword"));
        }
        TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        trust.init(store);
        return trust.getTrustManagers();
    }

    private static KeyStore fromPem(String pem) throws GeneralSecurityException, IOException {
        try (InputStream text = pem.startsWith("-----") ? new ByteArrayInputStream(pem.getBytes(UTF_8)) : open(pem)) {
            return TlsFiles.authorities(text.readAllBytes());
        }
    }

    private static KeyStore load(String place, Optional<String> type, Optional<String> password)
            throws GeneralSecurityException, IOException {
        KeyStore store = KeyStore.getInstance(type.orElse(KeyStore.getDefaultType()));
        try (InputStream bytes = open(place)) {
            store.load(bytes, password.map(String::toCharArray).orElse(null));
        }
        return store;
    }

    private static InputStream open(String place) throws IOException {
        if (!place.startsWith(CLASS_PATH)) {
            return place.startsWith("file:")
                    ? URI.create(place.replace(" ", "%20")).toURL().openStream()
                    : Files.newInputStream(Path.of(place));
        }
        InputStream resource = Thread.currentThread()
                .getContextClassLoader()
                .getResourceAsStream(place.substring(CLASS_PATH.length()));
        if (resource == null) {
            throw new FileNotFoundException(place);
        }
        return resource;
    }

    /** For the modes that ask for encryption and no proof of whom it is with. */
    private static final class AnyServer implements X509TrustManager {

        @Override
        public void checkClientTrusted(X509Certificate[] chain, String type) {}

        @Override
        public void checkServerTrusted(X509Certificate[] chain, String type) {}

        @Override
        public X509Certificate[] getAcceptedIssuers() {
            return new X509Certificate[0];
        }
    }
}
