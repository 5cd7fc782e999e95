package dev.waybill.internal.fields;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.WaybillException;
import dev.waybill.testing.ParserCheck;
import org.junit.jupiter.api.Test;

class StoredFieldsTest {

    /** A node tells the database of its marks again unless it writes the very same text. */
    @Test
    void rulesAreStoredAsTheFirstReleaseStoredThem() {
        String stored = """
                0 1 MEMBER %C3%A9+x
                0 2 MATCHING %5Eta
                0 3 OTHER_MEMBERS\s
                0 0 EXCEPT id
                0 0 EXCEPT_MATCHING %5Eta
                1 4 ALSO\s
                2 2 INDEX tax
                3 4 ITEM 0
                3 4 ITEMS_FROM 2
                4 4 SEAL\s""";

        SensitiveFields fields = StoredFields.read("t", stored);

        assertThat(StoredFields.write(fields)).isEqualTo(stored);
        assertThat(fields.find("{\"é x\":1,\"taxId\":[1],\"id\":[1],\"z\":[1,2,3]}".getBytes(UTF_8))
                        .orElseThrow()
                        .values())
                .extracting(PayloadValue::pointer)
                .containsExactly("/é x", "/taxId", "/z/0", "/z/2");
    }

    @Test
    void statesThatLeadToEachOtherAreNoRecursion() {
        String subtypes = "0 1 ALSO \n0 2 MEMBER a\n1 0 ALSO \n1 2 MEMBER b\n2 2 SEAL ";

        assertThat(StoredFields.paths(StoredFields.read("t", subtypes))).isEqualTo("$.\"a\"\n$.\"b\"");
        assertThat(StoredFields.paths(StoredFields.read("t", subtypes + "\n1 0 MEMBER c")))
                .isNull();
    }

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
