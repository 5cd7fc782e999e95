package dev.waybill.webhook;

import static java.util.Objects.requireNonNull;

import dev.waybill.internal.tls.TlsFiles;
import dev.waybill.spi.EndpointTransport;
import java.net.InetAddress;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/**
 * How a relay calls customers' {@link dev.waybill.Endpoints}. Describe it, then give it to one relay's {@link
 * dev.waybill.Relay#to(EndpointTransport) to}. A setting that will not do is refused at the call with an {@link
 * IllegalArgumentException}.
 */
public final class CustomerWebhooks implements EndpointTransport {

    private final TlsChoice tls = new TlsChoice();

    /** The type's version says how to read the payload. */
    private final Set<String> includedHeaders = new HashSet<>(Set.of("ce-typeversion"));

    private Duration timeout = Duration.ofSeconds(15);
    private int concurrency = 16;
    private Duration giveUpAfter = Duration.ofDays(3);
    private SealedFields sealedFields = SealedFields.UNDECIDED;
    private boolean allowPrivateAddresses;
    private @Nullable EndpointClient client;

    private CustomerWebhooks() {}

    public static CustomerWebhooks create() {
        return new CustomerWebhooks();
    }

    /** Sends events without their sensitive fields. */
    public CustomerWebhooks leaveOutSealedFields() {
        sealedFields = SealedFields.LEAVE_OUT;
        return this;
    }

    /** Sends sensitive fields in the clear. The node needs the keyring. */
    public CustomerWebhooks openSealedFields() {
        sealedFields = SealedFields.OPEN;
        return this;
    }

    /** Also calls loopback, private and other special addresses. Whoever can add an endpoint can then reach your network. */
    public CustomerWebhooks allowPrivateAddresses() {
        allowPrivateAddresses = true;
        return this;
    }

    /** Sends this header of an event too. By default customers get none of them. */
    public CustomerWebhooks includeHeader(String name) {
        includedHeaders.add(requireNonNull(name, "The header's name is null.").toLowerCase(Locale.ROOT));
        return this;
    }

    /** The deadline for a whole call. The default is 15 s. A dead node's endpoints wait for 7 s longer than this. */
    public CustomerWebhooks timeout(Duration timeout) {
        this.timeout = Webhook.checkedTimeout(timeout);
        return this;
    }

    /** How many calls one endpoint gets at once, from all nodes together. The default is 16. */
    public CustomerWebhooks concurrency(int calls) {
        if (calls < 1 || calls > 256) {
            throw new IllegalArgumentException("concurrency is " + calls + ". Give a value from 1 to 256.");
        }
        concurrency = calls;
        return this;
    }

    /**
     * How long a delivery is retried, and how long an endpoint may fail before it is disabled. The default is 3 days. Beyond
     * the log's retention, a dead endpoint keeps its events from being pruned.
     */
    public CustomerWebhooks giveUpAfter(Duration time) {
        if (time.compareTo(Duration.ofMillis(10)) < 0 || time.compareTo(Duration.ofDays(365)) > 0) {
            throw new IllegalArgumentException("giveUpAfter must be from 10 ms to 365 days, and is " + time + ".");
        }
        giveUpAfter = time;
        return this;
    }

    /** Trusts the certificates in a PEM file, in place of the JVM's. */
    public CustomerWebhooks caCertificate(Path pem) {
        tls.trust("caCertificate", () -> TlsFiles.trustPem(pem));
        return this;
    }

    /** Trusts the certificates in a PKCS #12 or JKS file, in place of the JVM's. */
    public CustomerWebhooks trustStore(Path file, String password) {
        tls.trust("trustStore", () -> TlsFiles.trustStore(file, password.toCharArray()));
        return this;
    }

    /** Presents a certificate chain and its unencrypted PKCS #8 key, both in PEM, to every endpoint that asks. */
    public CustomerWebhooks clientCertificate(Path chain, Path key) {
        tls.show("clientCertificate", () -> TlsFiles.identityPem(chain, key));
        return this;
    }

    /** Presents the certificate and key in a PKCS #12 or JKS file, to every endpoint that asks. */
    public CustomerWebhooks keyStore(Path file, String password) {
        tls.show("keyStore", () -> TlsFiles.identityStore(file, password.toCharArray()));
        return this;
    }

    /** In place of the other TLS settings. The host's name is checked all the same. */
    public CustomerWebhooks sslContext(SSLContext context) {
        tls.use(context);
        return this;
    }

    @Override
    public Options options() {
        return new Options(timeout, concurrency, giveUpAfter, sealedFields);
    }

    @Override
    public void check(URI url) {
        if (!mayCall(url)) {
            throw new IllegalArgumentException(
                    "The endpoint's URL has a private or special address. Give one on the public internet.");
        }
    }

    @Override
    public CompletableFuture<EndpointTransport.Answer> post(Request request) {
        return mayCall(request.url())
                ? client().post(request)
                : CompletableFuture.completedFuture(EndpointTransport.Answer.none(EndpointClient.NOT_PUBLIC));
    }

    @Override
    public synchronized void close() {
        if (client != null) {
            client.close();
            client = null;
        }
    }

    @Override
    public String toString() {
        return "Customers' endpoints";
    }

    private boolean mayCall(URI url) {
        return allowPrivateAddresses || AddressRule.mayBePublic(url.getHost());
    }

    private synchronized EndpointClient client() {
        if (client == null) {
            client = new EndpointClient(
                    tls.context(),
                    timeout,
                    Set.copyOf(includedHeaders),
                    InetAddress::getAllByName,
                    allowPrivateAddresses ? address -> true : AddressRule::isPublic);
        }
        return client;
    }
}
