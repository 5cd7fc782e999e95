package dev.waybill.cdc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.github.shyiko.mysql.binlog.network.SSLMode;
import dev.waybill.SetupException;
import dev.waybill.testing.MySqlServer;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyFactory;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.security.spec.PKCS8EncodedKeySpec;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Base64;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** MySQL makes its own authority, and a certificate that names no host. */
class BinlogTlsTest {

    private static final String STORE_PASSWORD = "Pa55-of-store";

    private final MySqlServer server = MySqlServer.mysql();
    private final Path data = Path.of(server.administer("SELECT @@datadir").get(0));

    @ParameterizedTest
    @CsvSource({
        "mysql, '', true, REQUIRED",
        "mysql, '', false, DISABLED",
        "mysql, useSSL=false, false, DISABLED",
        "mysql, requireSSL=true, false, REQUIRED",
        "mysql, useSSL=true&verifyServerCertificate=true, true, VERIFY_CA",
        "mysql, useSSL=false&sslMode=VERIFY_IDENTITY, true, VERIFY_IDENTITY",
        "mariadb, '', false, DISABLED",
        "mariadb, '', true, VERIFY_IDENTITY",
        "mariadb, useSsl, true, VERIFY_IDENTITY",
        "mariadb, useSsl=true&trustServerCertificate=true, true, REQUIRED",
        "mariadb, useSsl=true&disableSslHostnameVerification=true, true, VERIFY_CA",
        "mariadb, sslmode=verify-ca, true, VERIFY_CA"
    })
    void theModeIsTheDrivers(String driver, String parameters, boolean driverEncrypts, SSLMode expected) {
        JdbcUrl url = JdbcUrl.parse("jdbc:" + driver + "://127.0.0.1/shop?" + parameters, null, null);

        assertThat(new BinlogTls(url).mode(driverEncrypts)).isEqualTo(expected);
    }

    @Test
    void aUserWhoMustEncryptCanFollow(@TempDir Path folder) throws Exception {
        server.administer("CREATE USER secure@'%' REQUIRE SSL");
        server.administer("GRANT REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO secure@'%'");
        Path store = trustStore(folder);

        assertThat(Cdc.of(url("mysql", ""), "secure", null).check().problems()).isEmpty();
        assertThat(Cdc.of(url("mariadb", "sslMode=trust"), "secure", null)
                        .check()
                        .problems())
                .isEmpty();
        assertThat(Cdc.of(url("mariadb", "sslMode=verify-ca&serverSslCert=" + data.resolve("ca.pem")), "secure", null)
                        .check()
                        .problems())
                .isEmpty();
        String withStore = "sslMode=VERIFY_CA&trustCertificateKeyStoreUrl=" + store.toUri()
                + "&trustCertificateKeyStorePassword=" + STORE_PASSWORD;
        assertThat(Cdc.of(url("mysql", withStore), "secure", null).check().problems())
                .isEmpty();
    }

    @Test
    void aClientCertificateIsPresented(@TempDir Path folder) throws Exception {
        server.administer("CREATE USER certified@'%' REQUIRE X509");
        server.administer("GRANT REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO certified@'%'");
        String parameters = "sslMode=REQUIRED&clientCertificateKeyStoreUrl="
                + keyStore(folder).toUri() + "&clientCertificateKeyStorePassword=" + STORE_PASSWORD;

        assertThat(Cdc.of(url("mysql", parameters), "certified", null).check().problems())
                .isEmpty();
    }

    /** Past the driver, which would refuse first. */
    @Test
    void theStreamItselfVerifies() {
        assertThatThrownBy(() -> probe("sslMode=verify-ca")).hasMessageContaining("PKIX");
        assertThatThrownBy(() -> probe("sslMode=verify-full&serverSslCert=" + data.resolve("ca.pem")))
                .hasMessageContaining("subject alternative names");
        assertThatThrownBy(() -> probe("sslMode=verify-ca&serverSslCert=" + data.resolve("missing.pem")))
                .isInstanceOf(SetupException.class)
                .hasMessageContaining("missing.pem");
    }

    private void probe(String parameters) throws SQLException, IOException {
        JdbcUrl url = JdbcUrl.parse(url("mariadb", parameters), "root", null);
        try (Connection plain = DriverManager.getConnection(server.url("", server.port()))) {
            new BinlogStream(url, new BinlogTls(url), Pace.DEFAULT, BinlogSettings.read(plain), new Plug()).probe();
        }
    }

    private String url(String driver, String parameters) {
        return "jdbc:" + driver + "://127.0.0.1:" + server.port() + "/?" + parameters;
    }

    private Path trustStore(Path folder) throws Exception {
        KeyStore store = KeyStore.getInstance("PKCS12");
        store.load(null, null);
        store.setCertificateEntry("authority", certificate("ca.pem"));
        return save(store, folder);
    }

    private Path keyStore(Path folder) throws Exception {
        byte[] pem = Base64.getMimeDecoder()
                .decode(Files.readString(data.resolve("client-key.pem")).replaceAll("-----[A-Z ]+-----", ""));
        boolean bare = Files.readString(data.resolve("client-key.pem")).contains("RSA PRIVATE KEY");
        KeyStore store = KeyStore.getInstance("PKCS12");
        store.load(null, null);
        store.setKeyEntry(
                "client",
                KeyFactory.getInstance("RSA").generatePrivate(new PKCS8EncodedKeySpec(bare ? pkcs8(pem) : pem)),
                STORE_PASSWORD.toCharArray(),
                new Certificate[] {certificate("client-cert.pem")});
        return save(store, folder);
    }

    /** Wraps a PKCS #1 key, which is what some versions of MySQL write and the JDK does not read. */
    private static byte[] pkcs8(byte[] key) {
        String header = "3082%04x020100300d06092a864886f70d01010105000482%04x".formatted(key.length + 22, key.length);
        return HexFormat.of().parseHex(header + HexFormat.of().formatHex(key));
    }

    private Certificate certificate(String name) throws Exception {
        try (InputStream pem = Files.newInputStream(data.resolve(name))) {
            return CertificateFactory.getInstance("X.509").generateCertificate(pem);
        }
    }

    private static Path save(KeyStore store, Path folder) throws Exception {
        Path file = folder.resolve("store.p12");
        try (OutputStream bytes = Files.newOutputStream(file)) {
            store.store(bytes, STORE_PASSWORD.toCharArray());
        }
        return file;
    }
}
