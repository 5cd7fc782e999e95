package dev.waybill.internal.fields;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.WaybillException;
import dev.waybill.spi.SensitiveFields;
import dev.waybill.testing.ParserCheck;
import org.junit.jupiter.api.Test;

class StoredFieldsTest {

    @Test
    void damagedRulesAreRefusedOrReadAsTheyWouldBeWritten() throws Exception {
        ParserCheck.refusingWith(WaybillException.class, text -> {
                    // The database holds only what UTF-8 can.
                    SensitiveFields fields = StoredFields.read("t", new String(text.getBytes(UTF_8), UTF_8));
                    StoredFields.paths(fields);
                    StoredFields.indexedNames(fields);
                    assertThat(fields.find("{\"cards\":[{\"é x\":1},2],\"tax\":3}".getBytes(UTF_8)))
                            .isPresent();
                    assertThat(StoredFields.read("t", StoredFields.write(fields))
                                    .rules())
                            .isEqualTo(fields.rules());
                })
                .survivesDamageTo(
                        "0 1 MEMBER cards\n1 2 ITEMS_FROM 0\n1 2 ITEM 1\n2 3 MEMBER %C3%A9+x\n3 3 SEAL ",
                        "0 1 MATCHING %5Eta.\n0 2 OTHER_MEMBERS \n0 0 EXCEPT id\n1 1 INDEX tax\n2 0 ALSO ");
    }
}
