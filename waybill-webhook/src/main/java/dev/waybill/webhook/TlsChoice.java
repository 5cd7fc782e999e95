package dev.waybill.webhook;

import static java.util.Objects.requireNonNull;

import java.security.GeneralSecurityException;
import java.util.function.Supplier;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import org.jspecify.annotations.Nullable;

/** Whom a sender trusts, and which certificate it shows. Each may be chosen once. */
final class TlsChoice {

    private TrustManager @Nullable [] trust;
    private KeyManager @Nullable [] identity;
    private @Nullable SSLContext context;

    void trust(String setting, Supplier<TrustManager[]> load) {
        requireFree(setting, trust != null);
        trust = load.get();
    }

    void show(String setting, Supplier<KeyManager[]> load) {
        requireFree(setting, identity != null);
        identity = load.get();
    }

    void use(SSLContext given) {
        requireFree("sslContext", trust != null || identity != null);
        context = requireNonNull(given, "The SSL context is null.");
    }

    SSLContext context() {
        if (context != null) {
            return context;
        }
        try {
            if (trust == null && identity == null) {
                return SSLContext.getDefault();
            }
            SSLContext made = SSLContext.getInstance("TLS");
            made.init(identity, trust, null);
            return made;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("Could not set up TLS for a webhook.", e);
        }
    }

    private void requireFree(String setting, boolean taken) {
        if (taken || context != null) {
            throw new IllegalArgumentException(setting + " would replace an earlier TLS setting. Give one of"
                    + " caCertificate and trustStore, and one of clientCertificate and keyStore; or only sslContext.");
        }
    }
}
