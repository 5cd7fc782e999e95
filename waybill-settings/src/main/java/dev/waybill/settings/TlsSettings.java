package dev.waybill.settings;

import java.nio.file.Path;
import java.util.Optional;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Whom to trust, and which certificate to show. Each file is a path or, in Spring, a classpath: location.
 *
 * @param caCertificate PEM file with the authorities to trust, in place of the JVM's.
 * @param trustStore PKCS #12 or JKS file with the authorities to trust, in place of the JVM's.
 * @param trustStorePassword Password of the trust store.
 * @param clientCertificate PEM file with the certificate chain to show.
 * @param clientKey PEM file with its unencrypted PKCS #8 key. Default: the certificate's file.
 * @param keyStore PKCS #12 or JKS file with the certificate to show.
 * @param keyStorePassword Password of the key store.
 */
public record TlsSettings(
        @Nullable String caCertificate,
        @Nullable String trustStore,
        @Nullable String trustStorePassword,
        @Nullable String clientCertificate,
        @Nullable String clientKey,
        @Nullable String keyStore,
        @Nullable String keyStorePassword) {

    /** A builder's method that takes a file, with its password or its key. */
    interface Loader<T, S> {
        T load(T target, Path file, S secret);
    }

    /** A webhook and RabbitMQ's TLS have the same four methods, and no common type. */
    <T> T applyTo(
            T target,
            Place place,
            BiFunction<T, Path, T> trustPem,
            Loader<T, String> trustFromStore,
            Loader<T, Path> showPem,
            Loader<T, String> showFromStore) {
        T secured = target;
        if (place.allowOneOf("ca-certificate", "trust-store")) {
            secured = place.in("ca-certificate")
                    .change(secured, caCertificate, (it, pem) -> trustPem.apply(it, place.file(pem)));
            secured = store(secured, place, "trust-store", trustStore, trustStorePassword, trustFromStore);
        }
        if (place.allowOneOf("client-certificate", "key-store")) {
            secured = certificate(secured, place, showPem);
            secured = store(secured, place, "key-store", keyStore, keyStorePassword, showFromStore);
        }
        return secured;
    }

    private <T> T certificate(T target, Place place, Loader<T, Path> loader) {
        Place certificate = place.in("client-certificate");
        if (!certificate.isGiven()) {
            place.refuse("It needs client-certificate.", "client-key");
            return target;
        }
        Optional<Path> chain = certificate.make(clientCertificate, place::file);
        Optional<Path> key = place.has("client-key") ? place.in("client-key").make(clientKey, place::file) : chain;
        return key.flatMap(keyFile -> certificate.make(chain.orElse(null), pem -> loader.load(target, pem, keyFile)))
                .orElse(target);
    }

    private static <T> T store(
            T target,
            Place place,
            String name,
            @Nullable String location,
            @Nullable String password,
            Loader<T, String> loader) {
        if (place.has(name)) {
            place.require(name + "-password");
        } else {
            place.refuse("It needs " + name + ".", name + "-password");
        }
        return password == null
                ? target
                : place.in(name).change(target, location, (it, file) -> loader.load(it, place.file(file), password));
    }
}
