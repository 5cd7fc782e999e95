package dev.waybill.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.AlgorithmParameters;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.spec.ECGenParameterSpec;
import java.security.spec.ECParameterSpec;
import java.security.spec.ECPrivateKeySpec;
import java.util.Base64;

/** PEM text that is the same in every run, so that a seed fixes its damage. The key is not the certificate's. */
public final class PemSamples {

    public static final String CERTIFICATE = """
            -----BEGIN CERTIFICATE-----
            MIIBHzCBxQIUd2vnHfU8Kgy7IXm8c7v01Ihv3JYwCgYIKoZIzj0EAwIwETEPMA0G
            A1UEAwwGc2FtcGxlMCAXDTI2MTIyNTIxMDc0N1oYDzIxMjYxMjAxMjEwNzQ3WjAR
            MQ8wDQYDVQQDDAZzYW1wbGUwWTATBgcqhkjOPQIBBggqhkjOPQMBBwNCAARzDKR0
            HNHdNXRXtA8aEEE24PLyWHz0p93Ndhf2nXzhh826W7EZaEM0iXfl/gcwzM6C+c20
            +pslrIZTGyFxlznOMAoGCCqGSM49BAMCA0kAMEYCIQCrADFp8VLPCW4YvZpGBHHb
            0tZAxzbpQKzaBus1nQ2uBQIhAJDki3lkqODYeGzO8KMkC5WtwuXiNSQ1MPdVs5z1
            NMb8
            -----END CERTIFICATE-----
            """;

    private PemSamples() {}

    public static String key() throws GeneralSecurityException {
        AlgorithmParameters curve = AlgorithmParameters.getInstance("EC");
        curve.init(new ECGenParameterSpec("secp256r1"));
        var spec = new ECPrivateKeySpec(BigInteger.valueOf(7).pow(90), curve.getParameterSpec(ECParameterSpec.class));
        return block(
                "PRIVATE KEY",
                KeyFactory.getInstance("EC").generatePrivate(spec).getEncoded());
    }

    /** The text as tools and editors save it: alone, from Windows, indented, and with remarks and a key. */
    public static String[] waysToSave(String pem) throws GeneralSecurityException {
        return new String[] {
            pem,
            "\uFEFF" + pem.replace("\n", "\r\n"),
            pem.indent(2).stripTrailing(),
            "# Főtanúsítvány\n" + pem + "Bag Attributes\n" + key()
        };
    }

    public static Path save(Path file, String text) throws IOException {
        return Files.write(file, text.getBytes(UTF_8));
    }

    static String block(String label, byte[] content) {
        String text = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(content);
        return "-----BEGIN " + label + "-----\n" + text + "\n-----END " + label + "-----\n";
    }
}
