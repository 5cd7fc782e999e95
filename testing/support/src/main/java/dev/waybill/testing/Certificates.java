package dev.waybill.testing;

import java.nio.file.Path;

/** A throwaway authority, and its certificates for a server named {@code localhost} and for a client. */
public final class Certificates {

    /** Of both PKCS #12 files. */
    public static final String PASSWORD = "store-Pa55word";

    private final Path openssl;
    private final Path directory;

    Certificates(Path openssl, Path directory) {
        this.openssl = openssl;
        this.directory = directory;
        issue("ca", "-addext basicConstraints=critical,CA:TRUE");
        issue("server", "-CA ca.pem -CAkey ca.key -addext subjectAltName=DNS:localhost");
        issue("client", "-CA ca.pem -CAkey ca.key -addext extendedKeyUsage=clientAuth");
        run("pkcs12 -export -in client.pem -inkey client.key -out client.p12 -passout pass:" + PASSWORD);
        run("pkcs12 -export -in ca.pem -nokeys -jdktrust anyExtendedKeyUsage -out ca.p12 -passout pass:" + PASSWORD);
    }

    public Path authority() {
        return directory.resolve("ca.pem");
    }

    public Path trustStore() {
        return directory.resolve("ca.p12");
    }

    public Path clientCertificate() {
        return directory.resolve("client.pem");
    }

    /** Unencrypted PKCS #8. */
    public Path clientKey() {
        return directory.resolve("client.key");
    }

    public Path clientKeyStore() {
        return directory.resolve("client.p12");
    }

    private void issue(String name, String options) {
        run("req -config /dev/null -x509 -days 2 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -noenc"
                + " -subj /CN=waybill-test-%1$s -keyout %1$s.key -out %1$s.pem %2$s".formatted(name, options));
    }

    private void run(String arguments) {
        Programs.run(Programs.asServerUser(directory, openssl, arguments.split(" ", -1)));
    }
}
