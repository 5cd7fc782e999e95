package dev.waybill.rabbitmq;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.regex.Pattern;

/** Reads PEM files, passing over whatever else they hold. */
final class Pem {

    private Pem() {}

    /** At least one. */
    static Certificate[] certificates(Path file) throws IOException, GeneralSecurityException {
        List<Certificate> certificates = new ArrayList<>();
        for (byte[] block : blocks(file, "CERTIFICATE", "")) {
            certificates.add(
                    CertificateFactory.getInstance("X.509").generateCertificate(new ByteArrayInputStream(block)));
        }
        return certificates.toArray(Certificate[]::new);
    }

    static PrivateKey privateKey(Path file, String algorithm) throws IOException, GeneralSecurityException {
        String advice = " Convert other kinds of key with: openssl pkcs8 -topk8 -nocrypt";
        byte[] key = blocks(file, "PRIVATE KEY", advice).get(0);
        return KeyFactory.getInstance(algorithm).generatePrivate(new PKCS8EncodedKeySpec(key));
    }

    private static List<byte[]> blocks(Path file, String label, String advice) throws IOException {
        List<String> blocks = Pattern.compile("-----BEGIN " + label + "-----([^-]+)-----END")
                .matcher(Files.readString(file, ISO_8859_1))
                .results()
                .map(block -> block.group(1))
                .toList();
        if (blocks.isEmpty()) {
            throw new IOException("it has no BEGIN " + label + " block." + advice);
        }
        try {
            return blocks.stream().map(Base64.getMimeDecoder()::decode).toList();
        } catch (IllegalArgumentException e) {
            throw new IOException("its " + label + " block is not Base64.", e);
        }
    }
}
