package dev.waybill.cli;

import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/** A URL's TLS parameters. MariaDB's driver ignores those it does not know, which would weaken the connection. */
final class MySqlTls {

    private static final Pattern ABOUT_TLS = Pattern.compile("(?i)ssl|tls|cert|keystore|truststore|fips");
    private static final Map<String, String> RENAMED = Map.of(
            "tlsVersions", "enabledSslProtocolSuites",
            "enabledTLSProtocols", "enabledSslProtocolSuites",
            "tlsCiphersuites", "enabledSslCipherSuites",
            "trustCertificateKeyStoreUrl", "trustStore",
            "trustCertificateKeyStorePassword", "trustStorePassword",
            "trustCertificateKeyStoreType", "trustStoreType",
            "clientCertificateKeyStoreUrl", "keyStore",
            "clientCertificateKeyStorePassword", "keyStorePassword",
            "clientCertificateKeyStoreType", "keyStoreType");
    private static final List<String> UNDERSTOOD = List.of(
            "sslMode",
            "serverSslCert",
            "enabledSslProtocolSuites",
            "enabledSslCipherSuites",
            "trustStore",
            "trustStorePassword",
            "trustStoreType",
            "keyStore",
            "keyStorePassword",
            "keyStoreType",
            "fallbackToSystemKeyStore",
            "fallbackToSystemTrustStore");
    private static final List<String> MARIADB_SWITCHES =
            List.of("useSsl", "trustServerCertificate", "disableSslHostnameVerification");

    private MySqlTls() {}

    /** Rewrites the settings of MySQL's driver, and returns whether TLS is only preferred. */
    static boolean translate(Map<String, String> settings) {
        String older = fromOlderSwitches(settings);
        String mode = settings.getOrDefault("sslMode", older).toUpperCase(Locale.ROOT);
        settings.put(
                "sslMode",
                switch (mode) {
                    case "DISABLED" -> "disable";
                    case "PREFERRED", "REQUIRED" -> "trust";
                    case "VERIFY_CA" -> "verify-ca";
                    case "VERIFY_IDENTITY" -> "verify-full";
                    default ->
                        throw CommandFailure.usage("In a jdbc:mysql: URL, sslMode must be DISABLED, PREFERRED,"
                                + " REQUIRED, VERIFY_CA or VERIFY_IDENTITY.");
                });
        rename(settings);
        refuseUnknown(settings.keySet(), List.of());
        return mode.equals("PREFERRED");
    }

    static void checkMariaDb(Map<String, String> settings) {
        rename(settings);
        refuseUnknown(settings.keySet(), MARIADB_SWITCHES);
    }

    private static void rename(Map<String, String> settings) {
        RENAMED.forEach((from, to) -> {
            String value = settings.remove(from);
            if (value != null) {
                settings.put(to, value);
            }
        });
    }

    private static String fromOlderSwitches(Map<String, String> settings) {
        boolean use = take(settings, "useSSL", true);
        boolean require = take(settings, "requireSSL", false);
        boolean verify = take(settings, "verifyServerCertificate", false);
        if (!use) {
            return "DISABLED";
        }
        return verify ? "VERIFY_CA" : require ? "REQUIRED" : "PREFERRED";
    }

    private static boolean take(Map<String, String> settings, String name, boolean absent) {
        String value = settings.remove(name);
        if (value != null && !value.matches("(?i)true|yes|false|no")) {
            throw CommandFailure.usage("In the URL, " + name + " must be true or false.");
        }
        return value == null ? absent : value.matches("(?i)true|yes");
    }

    private static void refuseUnknown(Collection<String> names, List<String> alsoUnderstood) {
        for (String name : names) {
            if (ABOUT_TLS.matcher(name).find()
                    && UNDERSTOOD.stream().noneMatch(name::equalsIgnoreCase)
                    && alsoUnderstood.stream().noneMatch(name::equalsIgnoreCase)) {
                throw CommandFailure.usage("This command connects with MariaDB's driver, which would ignore the URL's "
                        + name + ". Use sslMode, with serverSslCert or trustStore.");
            }
        }
    }
}
