package dev.waybill.schema;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.crypto.tink.KeysetHandle;
import com.google.crypto.tink.aead.PredefinedAeadParameters;
import dev.waybill.SealException;
import dev.waybill.SetupException;
import dev.waybill.testing.ParserCheck;
import org.junit.jupiter.api.Test;

class DamagedInputTest {

    @Test
    void keyrings() throws Exception {
        ParserCheck.refusingWith(SetupException.class, Keyring::parse)
                .survivesDamageTo(Keyring.generate().toJson());
    }

    @Test
    void onlyTheEnvelopeThatWasMadeOpens() throws Exception {
        // It also registers the algorithms.
        Keyring.generate();
        Envelopes envelopes = new Envelopes(KeysetHandle.generateNew(PredefinedAeadParameters.AES256_GCM));
        byte[] context = {1};
        String sealed = envelopes.seal(new byte[] {'4', '2'}, context);

        ParserCheck.refusingWith(SealException.class, text -> {
                    assertThat(envelopes.open(text, context)).containsExactly('4', '2');
                    assertThat(text).isEqualTo(sealed);
                })
                .survivesDamageTo(sealed);
    }
}
