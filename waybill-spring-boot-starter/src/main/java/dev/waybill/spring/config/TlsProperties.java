package dev.waybill.spring.config;

import org.jspecify.annotations.Nullable;

/**
 * Whom to trust, and which certificate to show. Each file is a path or a classpath: location.
 *
 * @param caCertificate PEM file with the authorities to trust, in place of the JVM's.
 * @param trustStore PKCS #12 or JKS file with the authorities to trust, in place of the JVM's.
 * @param trustStorePassword Password of the trust store.
 * @param clientCertificate PEM file with the certificate chain to show.
 * @param clientKey PEM file with its unencrypted PKCS #8 key. Default: the certificate's file.
 * @param keyStore PKCS #12 or JKS file with the certificate to show.
 * @param keyStorePassword Password of the key store.
 */
record TlsProperties(
        @Nullable String caCertificate,
        @Nullable String trustStore,
        @Nullable String trustStorePassword,
        @Nullable String clientCertificate,
        @Nullable String clientKey,
        @Nullable String keyStore,
        @Nullable String keyStorePassword) {}
