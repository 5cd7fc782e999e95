package dev.waybill.webhook;

import static dev.waybill.testing.PemSamples.CERTIFICATE;
import static dev.waybill.testing.PemSamples.save;
import static dev.waybill.testing.PemSamples.waysToSave;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.testing.ParserCheck;
import dev.waybill.testing.PemSamples;
import java.nio.file.Path;
import javax.net.ssl.X509TrustManager;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DamagedPemTest {

    @TempDir
    Path folder;

    @Test
    void authorities() throws Exception {
        ParserCheck.refusingWith(IllegalArgumentException.class, text -> {
                    var trust = (X509TrustManager) TlsFiles.trustPem(save(folder.resolve("ca"), text))[0];
                    assertThat(trust.getAcceptedIssuers()).isNotEmpty();
                })
                .survivesDamageTo(waysToSave(CERTIFICATE));
    }

    @Test
    void keys() throws Exception {
        Path chain = save(folder.resolve("chain"), CERTIFICATE);
        String key = PemSamples.key();
        ParserCheck.refusingWith(
                        IllegalArgumentException.class,
                        text -> TlsFiles.identityPem(chain, save(folder.resolve("key"), text)))
                .hiding(key.substring(80, 90))
                .survivesDamageTo(60, waysToSave(key));
    }
}
