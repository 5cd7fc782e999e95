package dev.waybill.internal.tls;

import static dev.waybill.testing.PemSamples.CERTIFICATE;
import static dev.waybill.testing.PemSamples.save;
import static dev.waybill.testing.PemSamples.waysToSave;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.waybill.testing.ParserCheck;
import dev.waybill.testing.PemSamples;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import javax.net.ssl.X509TrustManager;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TlsFilesTest {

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
    void noAuthorityIsMissedHoweverTheFileWasSaved() throws Exception {
        for (String saved : waysToSave(CERTIFICATE + CERTIFICATE)) {
            assertThat(TlsFiles.authorities(saved.getBytes(UTF_8)).size()).isEqualTo(2);
        }
        String mixedCase = CERTIFICATE + CERTIFICATE.replace("CERTIFICATE", "Certificate");
        assertThat(TlsFiles.authorities(mixedCase.getBytes(UTF_8)).size()).isEqualTo(2);
    }

    @Test
    void utf16IsReadAndDerIsRefusedByName() throws Exception {
        byte[] der = Base64.getMimeDecoder().decode(CERTIFICATE.replaceAll("-----.*", ""));
        String fromPowerShell = "\uFEFF" + CERTIFICATE.replace("\n", "\r\n");

        for (byte[] saved : List.of(fromPowerShell.getBytes(UTF_16LE), CERTIFICATE.getBytes(UTF_16))) {
            var trust = (X509TrustManager) TlsFiles.trustPem(Files.write(folder.resolve("ca"), saved))[0];
            assertThat(trust.getAcceptedIssuers()).hasSize(1);
            assertThat(trust.getAcceptedIssuers()[0].getEncoded()).isEqualTo(der);
        }
        Path file = Files.write(folder.resolve("ca"), der);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> TlsFiles.trustPem(file))
                .withMessageContainingAll(file.toString(), "-inform der");
    }

    @Test
    void aKeyAndItsCertificateInOneFile() throws Exception {
        Path both = folder.resolve("both");
        String key = PemSamples.key();
        ParserCheck.refusingWith(IllegalArgumentException.class, text -> TlsFiles.identityPem(save(both, text), both))
                .hiding(key.substring(80, 90))
                .survivesDamageTo(100, waysToSave(key + CERTIFICATE));
    }
}
