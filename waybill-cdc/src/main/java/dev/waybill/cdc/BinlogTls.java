package dev.waybill.cdc;

import com.github.shyiko.mysql.binlog.BinaryLogClient;
import com.github.shyiko.mysql.binlog.network.SSLMode;
import dev.waybill.SetupException;
import java.io.IOException;
import java.net.Socket;
import java.net.SocketException;
import java.security.GeneralSecurityException;
import java.util.Locale;
import java.util.Optional;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import org.jspecify.annotations.Nullable;

/** Gives the binlog's connection the TLS that the URL asks of its driver, in either driver's words. */
final class BinlogTls {

    private final JdbcUrl url;
    private final @Nullable SSLMode asked;

    BinlogTls(JdbcUrl url) {
        this.url = url;
        this.asked = url.parameter("sslMode")
                .map(BinlogTls::named)
                .or(this::fromOlderSwitches)
                .orElse(null);
    }

    /** A URL that is silent leaves it to the driver, and MariaDB's either does without TLS or verifies in full. */
    SSLMode mode(boolean driverEncrypts) {
        if (asked == null && url.driver() == JdbcUrl.Driver.MARIADB) {
            return driverEncrypts ? SSLMode.VERIFY_IDENTITY : SSLMode.DISABLED;
        }
        if (asked == null || asked == SSLMode.PREFERRED) {
            return driverEncrypts ? SSLMode.REQUIRED : SSLMode.DISABLED;
        }
        return asked;
    }

    void applyTo(BinaryLogClient client, boolean driverEncrypts) {
        SSLMode mode = mode(driverEncrypts);
        if (mode == SSLMode.DISABLED) {
            return;
        }
        SSLContext context;
        try {
            context = new Certificates(url).context(mode != SSLMode.REQUIRED);
        } catch (GeneralSecurityException | IOException | IllegalArgumentException e) {
            throw new SetupException("Cannot read the certificates that the URL names: " + e, e);
        }
        // The JDK verifies, against the URL's host. The client's own check would take the name from a reverse lookup.
        client.setSSLMode(SSLMode.REQUIRED);
        client.setSslSocketFactory(socket -> secure(socket, context, mode == SSLMode.VERIFY_IDENTITY));
    }

    private SSLSocket secure(Socket plain, SSLContext context, boolean verifyHost) throws SocketException {
        try {
            SSLSocket socket = (SSLSocket)
                    context.getSocketFactory().createSocket(plain, url.server().host(), plain.getPort(), true);
            SSLParameters parameters = socket.getSSLParameters();
            parameters.setEndpointIdentificationAlgorithm(verifyHost ? "HTTPS" : null);
            url.parameter("tlsVersions", "enabledTLSProtocols", "enabledSslProtocolSuites")
                    .ifPresent(list -> parameters.setProtocols(list.split("[,;\\s]+", 0)));
            url.parameter("tlsCiphersuites", "enabledSSLCipherSuites")
                    .ifPresent(list -> parameters.setCipherSuites(list.split("[,;\\s]+", 0)));
            socket.setSSLParameters(parameters);
            return socket;
        } catch (IOException | IllegalArgumentException e) {
            throw new SocketException("Cannot start TLS: " + e);
        }
    }

    private Optional<SSLMode> fromOlderSwitches() {
        if (url.parameter("useSSL").isPresent() && !isOn("useSSL")) {
            return Optional.of(SSLMode.DISABLED);
        }
        if (url.driver() == JdbcUrl.Driver.MYSQL) {
            return isOn("verifyServerCertificate")
                    ? Optional.of(SSLMode.VERIFY_CA)
                    : isOn("requireSSL") ? Optional.of(SSLMode.REQUIRED) : Optional.empty();
        }
        if (!isOn("useSSL")) {
            return Optional.empty();
        }
        return Optional.of(
                isOn("trustServerCertificate")
                        ? SSLMode.REQUIRED
                        : isOn("disableSslHostnameVerification") ? SSLMode.VERIFY_CA : SSLMode.VERIFY_IDENTITY);
    }

    private boolean isOn(String name) {
        return url.parameter(name)
                .filter(value -> value.matches("(?i)|true|yes|1"))
                .isPresent();
    }

    private static SSLMode named(String name) {
        return switch (name.toLowerCase(Locale.ROOT).replace('_', '-')) {
            case "disable", "disabled", "false", "0" -> SSLMode.DISABLED;
            case "preferred" -> SSLMode.PREFERRED;
            case "trust", "required" -> SSLMode.REQUIRED;
            case "verify-ca" -> SSLMode.VERIFY_CA;
            case "verify-full", "verify-identity", "true", "1" -> SSLMode.VERIFY_IDENTITY;
            default ->
                throw new IllegalArgumentException("The change feed cannot use this URL. Its sslMode must be one of"
                        + " DISABLED, PREFERRED, REQUIRED, VERIFY_CA and VERIFY_IDENTITY for MySQL's driver, or of disable,"
                        + " trust, verify-ca and verify-full for MariaDB's.");
        };
    }
}
