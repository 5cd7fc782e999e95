package dev.waybill.schema;

import static org.assertj.core.api.Assertions.assertThat;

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
        Envelopes envelopes = new Envelopes(Keys.generate().sealing());
        byte[] context = {1};
        String sealed = envelopes.seal(new byte[] {'4', '2'}, context);

        ParserCheck.refusingWith(SealException.class, text -> {
                    assertThat(envelopes.open(text, context)).containsExactly('4', '2');
                    assertThat(text).isEqualTo(sealed);
                })
                .survivesDamageTo(sealed);
    }
}
