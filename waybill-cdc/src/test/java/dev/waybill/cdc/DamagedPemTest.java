package dev.waybill.cdc;

import com.github.shyiko.mysql.binlog.BinaryLogClient;
import dev.waybill.SetupException;
import dev.waybill.testing.ParserCheck;
import dev.waybill.testing.PemSamples;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DamagedPemTest {

    @Test
    void theServersCertificate(@TempDir Path folder) throws Exception {
        Path file = folder.resolve("ca.pem");
        JdbcUrl url = JdbcUrl.parse("jdbc:mariadb://localhost/d?sslMode=verify-full&serverSslCert=" + file, null, null);
        BinaryLogClient neverConnected = new BinaryLogClient("user", "");
        ParserCheck.refusingWith(SetupException.class, text -> {
                    PemSamples.save(file, text);
                    new BinlogTls(url).applyTo(neverConnected, true);
                })
                .survivesDamageTo(PemSamples.waysToSave(PemSamples.CERTIFICATE));
    }
}
