package dev.waybill.schema;

import java.security.GeneralSecurityException;

/** For Tink's calls that fail only if the JVM lacks an algorithm. */
final class Crypto {

    interface Step<T> {
        T take() throws GeneralSecurityException;
    }

    private Crypto() {}

    static <T> T surely(Step<T> step) {
        try {
            return step.take();
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("This JVM cannot do AES-256-GCM and HMAC-SHA256 as Tink needs them.", e);
        }
    }
}
