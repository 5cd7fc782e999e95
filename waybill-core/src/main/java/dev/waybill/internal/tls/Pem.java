package dev.waybill.internal.tls;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.regex.Pattern.CASE_INSENSITIVE;

import java.io.ByteArrayInputStream;
import java.io.IOException;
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

/** Finds the blocks in a PEM file. The JDK's reader stops at a byte order mark, an indent or a key. */
final class Pem {

    private Pem() {}

    /** At least one. */
    static List<Certificate> certificates(byte[] file) throws IOException, GeneralSecurityException {
        CertificateFactory x509 = CertificateFactory.getInstance("X.509");
        List<Certificate> certificates = new ArrayList<>();
        for (byte[] block : blocks(file, "CERTIFICATE")) {
            certificates.add(x509.generateCertificate(new ByteArrayInputStream(block)));
        }
        if (certificates.isEmpty()) {
            throw new IOException("it has no BEGIN CERTIFICATE block."
                    + " Convert DER with openssl x509 -inform der, and PKCS #7 with openssl pkcs7 -print_certs.");
        }
        return certificates;
    }

    static PrivateKey privateKey(byte[] file, String algorithm) throws IOException, GeneralSecurityException {
        List<byte[]> keys = blocks(file, "PRIVATE KEY");
        if (keys.isEmpty()) {
            throw new IOException("it has no BEGIN PRIVATE KEY block."
                    + " Convert other kinds of key with: openssl pkcs8 -topk8 -nocrypt");
        }
        return KeyFactory.getInstance(algorithm).generatePrivate(new PKCS8EncodedKeySpec(keys.get(0)));
    }

    private static List<byte[]> blocks(byte[] file, String label) throws IOException {
        // Blocks are ASCII, so UTF-16, which PowerShell writes, only adds zeros.
        String text = new String(file, ISO_8859_1).replace("\0", "");
        try {
            return Pattern.compile("-----BEGIN " + label + "-----([^-]*)-----END", CASE_INSENSITIVE)
                    .matcher(text)
                    .results()
                    .map(block -> Base64.getMimeDecoder().decode(block.group(1)))
                    .toList();
        } catch (IllegalArgumentException e) {
            throw new IOException("its " + label + " block is not Base64.", e);
        }
    }
}
