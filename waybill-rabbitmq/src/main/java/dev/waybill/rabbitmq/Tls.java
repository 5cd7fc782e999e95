package dev.waybill.rabbitmq;

import static dev.waybill.rabbitmq.Checks.required;

import dev.waybill.internal.tls.TlsFiles;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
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
        return new Tls(TlsFiles.trustPem(required("CA file", pem)), keys);
    }

    /** Trusts only the certificates in a PKCS #12 or JKS file. */
    public Tls trustStore(Path file, String password) {
        char[] secret = required("trust store's password", password).toCharArray();
        return new Tls(TlsFiles.trustStore(required("trust store", file), secret), keys);
    }

    /** Shows the certificate chain in one PEM file, whose unencrypted PKCS #8 key is in another or in the same. */
    public Tls clientCertificate(Path pem, Path key) {
        return new Tls(trust, TlsFiles.identityPem(required("certificate", pem), required("private key", key)));
    }

    /** Shows the certificate in a PKCS #12 or JKS file, whose key has the same password. */
    public Tls keyStore(Path file, String password) {
        char[] secret = required("key store's password", password).toCharArray();
        return new Tls(trust, TlsFiles.identityStore(required("key store", file), secret));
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
}
