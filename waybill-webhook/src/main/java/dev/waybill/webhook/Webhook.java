package dev.waybill.webhook;

import static java.util.Objects.requireNonNull;

import dev.waybill.ExternalListener;
import dev.waybill.internal.tls.TlsFiles;
import dev.waybill.internal.webhook.WebhookRules;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import javax.net.ssl.SSLContext;

/**
 * An HTTP endpoint that gets events as signed CloudEvents. Describe it, then give its {@link #listener} to the node.
 * A setting that will not do is refused at the call with an {@link IllegalArgumentException}.
 */
public final class Webhook {

    /** The call's own deadline must come before the listener's, which knows less about what went wrong. */
    private static final Duration MARGIN = Duration.ofSeconds(2);

    private final UrlTemplate url;
    private final List<Secret> secrets = new ArrayList<>();
    private final Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private Duration timeout = Duration.ofSeconds(20);
    private boolean includeIncoming;
    private boolean includeBaggage;
    private final TlsChoice tls = new TlsChoice();

    private Webhook(UrlTemplate url) {
        this.url = url;
        String credentials = url.credentials();
        if (credentials != null) {
            headers.put("Authorization", RequestHeaders.basic(credentials));
        }
    }

    /**
     * The path and the query may hold the placeholders of {@link dev.waybill.spi.NameTemplate}, whose values are
     * percent-encoded. A user and password in the URL are sent as basic authentication.
     */
    public static Webhook to(String url) {
        return new Webhook(new UrlTemplate(requireNonNull(url, "The webhook's URL is null.")));
    }

    /** Adds a signing secret: {@code whsec_} and base64. To rotate, give the old and the new, and both sign. */
    public Webhook secret(String secret) {
        secrets.add(Secret.parse(secret));
        return this;
    }

    /** Adds a header to every request, such as {@code Authorization}. Its value is treated as a secret. */
    public Webhook header(String name, String value) {
        String text = WebhookRules.headerValue(name, value);
        if (headers.putIfAbsent(name, text) != null) {
            throw new IllegalArgumentException(
                    "The header " + name + " is given twice. A user in the URL counts as Authorization.");
        }
        return this;
    }

    /**
     * The deadline for a whole call, half of which may go on connecting. The default is 20 s. Under a short one, a slow
     * endpoint gets events again that it has already handled.
     */
    public Webhook timeout(Duration timeout) {
        this.timeout = checkedTimeout(timeout);
        return this;
    }

    /** Also sends events that came in through an inbox. They are left out by default, so that none circles. */
    public Webhook includeIncoming() {
        includeIncoming = true;
        return this;
    }

    /** Also sends an event's trace baggage. It is left out by default, since it often names users or tenants. */
    public Webhook includeBaggage() {
        includeBaggage = true;
        return this;
    }

    /** Trusts the certificates in a PEM file, in place of the JVM's. */
    public Webhook caCertificate(Path pem) {
        tlsFor("caCertificate").trust("caCertificate", () -> TlsFiles.trustPem(pem));
        return this;
    }

    /** Trusts the certificates in a PKCS #12 or JKS file, in place of the JVM's. */
    public Webhook trustStore(Path file, String password) {
        tlsFor("trustStore").trust("trustStore", () -> TlsFiles.trustStore(file, password.toCharArray()));
        return this;
    }

    /** Presents a certificate chain and its unencrypted PKCS #8 key, both in PEM. They may share a file. */
    public Webhook clientCertificate(Path chain, Path key) {
        tlsFor("clientCertificate").show("clientCertificate", () -> TlsFiles.identityPem(chain, key));
        return this;
    }

    /** Presents the certificate and key in a PKCS #12 or JKS file. */
    public Webhook keyStore(Path file, String password) {
        tlsFor("keyStore").show("keyStore", () -> TlsFiles.identityStore(file, password.toCharArray()));
        return this;
    }

    /** In place of the other TLS settings. The host's name is checked all the same. */
    public Webhook sslContext(SSLContext context) {
        tlsFor("sslContext").use(context);
        return this;
    }

    /**
     * A listener that posts the event types that match, with the settings so far. Set its retries, concurrency and rate
     * limit on the result.
     */
    public ExternalListener listener(String name, String... types) {
        ExternalListener listener =
                ExternalListener.named(name).timeout(timeout.plus(MARGIN)).keepSealed();
        if (types.length == 0) {
            throw new IllegalArgumentException(
                    "The webhook " + name + " sends nothing. Give it a type, such as sales.*");
        }
        Sender sender = sender();
        for (String pattern : new LinkedHashSet<>(List.of(types))) {
            listener.on(pattern, byte[].class, sender);
        }
        return includeIncoming ? listener : listener.withoutIncoming();
    }

    /** Connects, with the TLS handshake, and sends no request. So it cannot try the path, a header or the secret. */
    public void check() throws IOException {
        ConnectionCheck.run(url.origin(), tls.context(), timeout);
    }

    /** Shows only the scheme, host and port. */
    @Override
    public String toString() {
        return "Webhook to " + url.origin();
    }

    Sender sender() {
        if (secrets.isEmpty()) {
            throw new IllegalArgumentException("The webhook to " + url.origin() + " has no secret to sign with."
                    + " Make one with: echo whsec_$(openssl rand -base64 32)");
        }
        List<String> sensitive = new ArrayList<>(headers.values());
        sensitive.addAll(url.literals());
        if (url.credentials() != null) {
            sensitive.add(url.credentials());
        }
        Quoter quoter = new Quoter(sensitive);
        return new Sender(
                url,
                new RequestHeaders(secrets, headers, includeBaggage),
                new Transport(url.origin(), tls.context(), timeout, quoter),
                quoter);
    }

    static Duration checkedTimeout(Duration timeout) {
        if (timeout.compareTo(Duration.ofMillis(10)) < 0 || timeout.compareTo(Duration.ofHours(1)) > 0) {
            throw new IllegalArgumentException(
                    "The webhook's timeout must be from 10 ms to 1 h, and is " + timeout + ".");
        }
        return timeout;
    }

    private TlsChoice tlsFor(String setting) {
        if (!url.origin().getScheme().equals("https")) {
            throw new IllegalArgumentException(setting + " has no effect on " + url.origin() + ". Use https://.");
        }
        return tls;
    }
}
