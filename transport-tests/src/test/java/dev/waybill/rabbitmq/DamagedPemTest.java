package dev.waybill.rabbitmq;

import static dev.waybill.testing.PemSamples.CERTIFICATE;
import static dev.waybill.testing.PemSamples.save;
import static dev.waybill.testing.PemSamples.waysToSave;

import dev.waybill.testing.ParserCheck;
import dev.waybill.testing.PemSamples;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DamagedPemTest {

    @Test
    void authorities(@TempDir Path folder) throws Exception {
        ParserCheck.refusingWith(
                        IllegalArgumentException.class,
                        text -> Tls.defaults().caCertificate(save(folder.resolve("ca"), text)))
                .survivesDamageTo(waysToSave(CERTIFICATE));
    }

    @Test
    void aKeyAndItsCertificateInOneFile(@TempDir Path folder) throws Exception {
        Path both = folder.resolve("both");
        ParserCheck.refusingWith(
                        IllegalArgumentException.class,
                        text -> Tls.defaults().clientCertificate(save(both, text), both))
                .hiding(PemSamples.key().substring(80, 90))
                .survivesDamageTo(100, waysToSave(PemSamples.key() + CERTIFICATE));
    }
}
