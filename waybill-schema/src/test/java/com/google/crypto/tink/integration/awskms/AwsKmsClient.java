package com.google.crypto.tink.integration.awskms;

import com.google.crypto.tink.Aead;
import com.google.crypto.tink.KmsClient;
import com.google.crypto.tink.subtle.AesGcmJce;
import java.security.GeneralSecurityException;

/** A stand-in with the name of Tink's client for AWS. Like that one, it is not declared as a service. */
public final class AwsKmsClient implements KmsClient {

    private boolean hasCredentials;

    @Override
    public boolean doesSupport(String uri) {
        return uri.startsWith("aws-kms://");
    }

    @Override
    public KmsClient withCredentials(String path) {
        throw new UnsupportedOperationException();
    }

    @Override
    public KmsClient withDefaultCredentials() {
        hasCredentials = true;
        return this;
    }

    @Override
    public Aead getAead(String uri) throws GeneralSecurityException {
        if (!hasCredentials) {
            throw new GeneralSecurityException("It has no credentials.");
        }
        return new AesGcmJce(new byte[32]);
    }
}
