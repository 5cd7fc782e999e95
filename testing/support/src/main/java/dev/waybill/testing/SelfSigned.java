package dev.waybill.testing;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/** One certificate for 127.0.0.1, which serves as authority, server and client. It needs only the JDK's keytool. */
public final class SelfSigned {

    /** Of both stores. */
    public static final String PASSWORD = "self-signed-Pa55word";

    private static final String ALIAS = "test";

    private static @Nullable SelfSigned shared;

    private final Path directory = Files.createTempDirectory("waybill-tls-");
    private final KeyStore keys;

    private SelfSigned() throws IOException, GeneralSecurityException {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> Programs.delete(directory)));
        String arguments = "-J-XX:TieredStopAtLevel=1 -genkeypair -keyalg EC -dname CN=waybill-test -validity 2"
                + " -ext san=ip:127.0.0.1 -keystore keys.p12 -alias " + ALIAS + " -storepass " + PASSWORD;
        ProcessBuilder keytool = new ProcessBuilder(arguments.split(" ", -1)).directory(directory.toFile());
        keytool.command()
                .add(
                        0,
                        Path.of(System.getProperty("java.home"), "bin", "keytool")
                                .toString());
        Programs.run(keytool);

        keys = KeyStore.getInstance(keyStore().toFile(), PASSWORD.toCharArray());
        writePem(certificate(), "CERTIFICATE", keys.getCertificate(ALIAS).getEncoded());
        writePem(
                key(), "PRIVATE KEY", keys.getKey(ALIAS, PASSWORD.toCharArray()).getEncoded());
        KeyStore trusted = KeyStore.getInstance("PKCS12");
        trusted.load(null, null);
        trusted.setCertificateEntry(ALIAS, keys.getCertificate(ALIAS));
        try (OutputStream out = Files.newOutputStream(trustStore())) {
            trusted.store(out, PASSWORD.toCharArray());
        }
    }

    public static synchronized SelfSigned shared() {
        if (shared == null) {
            try {
                shared = new SelfSigned();
            } catch (IOException | GeneralSecurityException e) {
                throw new IllegalStateException("Could not make a certificate.", e);
            }
        }
        return shared;
    }

    public Path certificate() {
        return directory.resolve("certificate.pem");
    }

    /** Unencrypted PKCS #8. */
    public Path key() {
        return directory.resolve("key.pem");
    }

    public Path keyStore() {
        return directory.resolve("keys.p12");
    }

    public Path trustStore() {
        return directory.resolve("trusted.p12");
    }

    /** Presents the certificate, and trusts only it. */
    public SSLContext context() throws GeneralSecurityException {
        KeyManagerFactory identity = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        identity.init(keys, PASSWORD.toCharArray());
        TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        trust.init(keys);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(identity.getKeyManagers(), trust.getTrustManagers(), null);
        return context;
    }

    private static void writePem(Path file, String label, byte[] content) throws IOException {
        Files.writeString(file, PemSamples.block(label, content));
    }
}
