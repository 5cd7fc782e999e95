package dev.waybill.webhook;

import static dev.waybill.testing.SelfSigned.PASSWORD;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.ServiceDown;
import dev.waybill.testing.SelfSigned;
import dev.waybill.testing.Wait;
import java.util.List;
import org.junit.jupiter.api.Test;

class TlsTest {

    private final SelfSigned files = SelfSigned.shared();

    @Test
    void eachWayToGiveCertificatesWorks() throws Exception {
        try (Endpoint endpoint = Endpoint.secure(true)) {
            List<Webhook> webhooks = List.of(
                    endpoint.webhook("/")
                            .caCertificate(files.certificate())
                            .clientCertificate(files.certificate(), files.key()),
                    endpoint.webhook("/")
                            .trustStore(files.trustStore(), PASSWORD)
                            .keyStore(files.keyStore(), PASSWORD),
                    endpoint.webhook("/").sslContext(files.context()));

            webhooks.get(0).check();
            assertThat(endpoint.requests).isEmpty();
            for (Webhook webhook : webhooks) {
                webhook.sender().handle(Sample.PLAIN);
            }
            assertThat(endpoint.requests).hasSize(3);
        }
    }

    @Test
    void anUnknownAuthorityOrAnotherNameIsAnOutage() throws Exception {
        try (Endpoint endpoint = Endpoint.secure(false)) {
            Webhook byAnotherName = Webhook.to(endpoint.origin().replace("127.0.0.1", "localhost"))
                    .secret(Sample.SECRET)
                    .sslContext(files.context());

            for (Webhook webhook : List.of(endpoint.webhook("/"), byAnotherName)) {
                assertThatIOException().isThrownBy(webhook::check).withMessageContaining("SSLHandshakeException");
                assertThatThrownBy(() -> webhook.sender().handle(Sample.PLAIN))
                        .isInstanceOf(ServiceDown.class)
                        .hasMessageContaining("SSLHandshakeException");
            }
            assertThat(endpoint.requests).isEmpty();
        }
    }

    @Test
    void theCheckFindsThatAClientCertificateIsWanted() throws Exception {
        try (Endpoint endpoint = Endpoint.secure(true)) {
            Webhook webhook = endpoint.webhook("/").caCertificate(files.certificate());

            // The check waits only briefly for the rejection, which a busy machine may not manage the first time.
            Wait.untilAsserted(() -> assertThatIOException().isThrownBy(webhook::check));
        }
    }

    @Test
    void aFileThatWillNotDoIsNamed() {
        Webhook webhook = Webhook.to("https://127.0.0.1/");

        assertThatIllegalArgumentException()
                .isThrownBy(() -> webhook.caCertificate(files.key()))
                .withMessageContainingAll("key.pem", "no BEGIN CERTIFICATE");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> webhook.clientCertificate(files.certificate(), files.certificate()))
                .withMessageContaining("openssl pkcs8");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> webhook.keyStore(files.keyStore(), "hunter2"))
                .withMessageContainingAll("keys.p12", "password was incorrect")
                .withMessageNotContaining("hunter2");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> webhook.keyStore(files.trustStore(), PASSWORD))
                .withMessageContaining("no private key");
    }

    @Test
    void aSettingThatWouldHaveNoEffectIsRefused() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Webhook.to("http://127.0.0.1/").caCertificate(files.certificate()))
                .withMessageContaining("Use https://");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Webhook.to("https://127.0.0.1/")
                        .caCertificate(files.certificate())
                        .sslContext(files.context()))
                .withMessageContaining("earlier TLS setting");
    }
}
