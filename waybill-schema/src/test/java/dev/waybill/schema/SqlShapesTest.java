package dev.waybill.schema;

import static dev.waybill.schema.Shorthand.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.SQLException;
import org.junit.jupiter.api.Test;

/** What {@code waybill_publish} makes of a payload whose shape is not the one that the marks expect. */
class SqlShapesTest extends OnEachDatabase {

    private static final String ENVELOPE = "'$sealed:1:7:" + "A".repeat(40) + "'";
    private static final String TAXED = "{'properties':{'taxId':{MARK}}}";
    private static final String CUSTOMER = "{'properties':{'customer':" + TAXED + "}}";

    @Test
    void anArrayInPlaceOfAnObjectIsRefused() throws SQLException {
        declare("a.b", "{'properties':{'customer':" + TAXED + ",'byName':{'additionalProperties':" + TAXED + "}}}");

        assertRefused(
                "{'customer':[{'taxId':CLEAR}]}",
                "{'customer':[[{'taxId':CLEAR}]]}",
                "{'customer':[null,[],[[[{'taxId':CLEAR}]]]]}",
                "[{'customer':{'taxId':CLEAR}}]",
                "[[{'customer':{'taxId':CLEAR}}]]",
                "{'byName':[[{'a':{'taxId':CLEAR}}]]}",
                "{'byName':{'a':{},'b':[[{'taxId':CLEAR}]]}}");
        assertAccepted(
                "{'customer':{'taxId':SEALED,'tags':[[1]],'firm':{'taxId':1}},'byName':{'a':{'taxId':SEALED,'b':1}}}",
                "{'customer':{'taxId':null},'byName':{'a':null}}",
                "{'customer':null}",
                "{'customer':'c-1'}",
                "{'customer':{}}",
                "{}");
    }

    @Test
    void aLoneValueInPlaceOfAnArrayIsRefused() throws SQLException {
        declare("a.b", """
                {'properties':{'lines':{'items':%s},'tags':{'items':{MARK}},'grid':{'items':{'items':{MARK}}},
                  'pair':{'prefixItems':[%s,{},{MARK}]}}}""".formatted(TAXED, TAXED));

        assertRefused(
                "{'lines':{'taxId':CLEAR}}",
                "{'lines':[[{'taxId':CLEAR}]]}",
                "{'lines':[{},[[{'taxId':CLEAR}]]]}",
                "{'tags':CLEAR}",
                "{'tags':{'a':CLEAR}}",
                "{'tags':[[CLEAR]]}",
                "{'grid':CLEAR}",
                "{'grid':{'a':CLEAR}}",
                "{'grid':[CLEAR]}",
                "{'grid':[[SEALED],CLEAR]}",
                "{'grid':[[SEALED],{'a':CLEAR}]}",
                "{'pair':{'taxId':CLEAR}}",
                "{'pair':[[[{'taxId':CLEAR}]]]}");
        assertAccepted(
                "{'lines':[{'taxId':SEALED,'n':1},{'n':[2]},null],'tags':[SEALED,null],'grid':[[SEALED,SEALED],[]]}",
                "{'pair':[{'taxId':SEALED,'n':1},{'taxId':1},SEALED]}",
                "{'lines':[],'tags':[],'grid':[],'pair':[]}",
                "{'lines':null,'tags':null,'grid':[null],'pair':null}");
    }

    @Test
    void bothShapesPassWhereTheMarksAllowBoth() throws SQLException {
        declare("a.b", "{'properties':{'customer':{'oneOf':[" + TAXED + ",{'items':" + TAXED + "}]}}}");

        assertBothShapesAreChecked();
    }

    @Test
    void bothShapesPassWhereTwoVersionsExpectOneEach() throws SQLException {
        declare("a.b", CUSTOMER);
        declare("a.b", "{'properties':{'customer':{'items':" + TAXED + "}}}");

        assertBothShapesAreChecked();
    }

    @Test
    void aSubtypeThatLeadsBackToItsParentIsChecked() throws SQLException {
        declare("a.b", "{'discriminator':'kind','$defs':{'P':{'allOf':[{'$ref':'#'}," + TAXED + "]}}}");

        assertRefused("{'taxId':CLEAR}", "[[{'taxId':CLEAR}]]");
        assertAccepted("{'kind':'P','taxId':SEALED}");
    }

    @Test
    void marksThatRecurCannotBeChecked() {
        declare("a.b", "{'properties':{'taxId':{MARK},'kids':{'items':{'$ref':'#'}}}}");

        assertThatThrownBy(() -> publishBySql("a.b", "{}")).rootCause().hasMessageContaining("cannot check");
    }

    @Test
    void aStartingNodeRenewsThePathsOfTheFirstRelease() throws SQLException {
        declare("a.b", CUSTOMER);
        declare("c.d", CUSTOMER);
        db.execute("UPDATE waybill_sealed_type SET paths = ?", "$.\"customer\".\"taxId\"");

        declare("c.d", CUSTOMER);

        assertRefused("{'customer':[[{'taxId':CLEAR}]]}");
        assertAccepted("{'customer':{'taxId':SEALED}}");
        assertThat(db.number("SELECT count(*) FROM waybill_sealed_type")).isEqualTo(2);

        long revision = db.number("SELECT max(revision) FROM waybill_sealed_type");
        declare("c.d", CUSTOMER);
        assertThat(db.number("SELECT max(revision) FROM waybill_sealed_type")).isEqualTo(revision);
    }

    private void assertBothShapesAreChecked() throws SQLException {
        assertRefused(
                "{'customer':{'taxId':CLEAR}}",
                "{'customer':[{'taxId':CLEAR}]}",
                "{'customer':[[{'taxId':CLEAR}]]}",
                "{'customer':[[[{'taxId':CLEAR}]]]}");
        assertAccepted("{'customer':{'taxId':SEALED,'n':[1]}}", "{'customer':[{'taxId':SEALED,'n':[1]},{}]}");
    }

    private void declare(String type, String schema) {
        Schemas schemas =
                Schemas.builder().schema(type, json(schema)).keyring(keyring).build();
        start(builder -> builder.schemas(schemas).publishOnly()).close();
    }

    private void assertRefused(String... payloads) throws SQLException {
        for (String payload : payloads) {
            assertThatThrownBy(() -> publishBySql("a.b", filled(payload)), payload)
                    .rootCause()
                    .hasMessageContaining("is not sealed")
                    .hasMessageNotContaining(TAX_ID);
        }
        assertThat(stored()).doesNotContain(TAX_ID);
    }

    private void assertAccepted(String... payloads) {
        for (String payload : payloads) {
            assertThatCode(() -> publishBySql("a.b", filled(payload)))
                    .as(payload)
                    .doesNotThrowAnyException();
        }
    }

    private static String filled(String payload) {
        return json(payload.replace("CLEAR", "'" + TAX_ID + "'").replace("SEALED", ENVELOPE));
    }
}
