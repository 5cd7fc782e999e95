package dev.waybill.schema;

import static dev.waybill.schema.Shorthand.schemas;
import static dev.waybill.schema.Shorthand.violations;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.waybill.SetupException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class NullableTest {

    private static final List<String> DIALECTS = List.of(
            "https://json-schema.org/draft/2020-12/schema",
            "http://json-schema.org/draft-07/schema#",
            "http://json-schema.org/draft-04/schema#");

    @ParameterizedTest
    @ValueSource(
            strings = {
                "'type':'string'",
                "'type':['string','boolean']",
                "'type':'string','enum':['x']",
                "'$ref':'#/definitions/text'",
                "'allOf':[{'$ref':'#/definitions/text'}]",
                "'anyOf':[{'type':'string'}]",
                "'oneOf':[{'type':'string'},{'type':'boolean'}]",
                "'not':{'enum':[null,1]}"
            })
    void trueAdmitsNullAndNothingElse(String keywords) {
        for (String dialect : DIALECTS) {
            Schemas schemas = field(dialect, "'nullable':true," + keywords);

            assertThat(violations(schemas, "{'a':null}")).as(dialect).isEmpty();
            assertThat(violations(schemas, "{'a':'x'}")).as(dialect).isEmpty();
            assertThat(violations(schemas, "{'a':1}")).as(dialect).isNotEmpty();
            assertThat(violations(schemas, "{}")).as(dialect).isNotEmpty();
            assertThat(violations(schemas, "{'a':'x','b':null}")).as(dialect).isNotEmpty();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"'type':'string'", "'minLength':1", "'$ref':'#/definitions/any'"})
    void falseRefusesNull(String keywords) {
        for (String dialect : DIALECTS) {
            Schemas schemas = field(dialect, "'nullable':false," + keywords);

            assertThat(violations(schemas, "{'a':null}")).as(dialect).hasSize(1);
            assertThat(violations(schemas, "{'a':'x'}")).as(dialect).isEmpty();
        }
    }

    @Test
    void itSaysNothingOfTheValuesInside() {
        assertThat(violations(schemas("{'nullable':true,'items':{'type':'string'}}"), "[null]"))
                .containsExactly("/0 fails type \"string\"");
    }

    @Test
    void aFieldOrDataOfThatNameIsNotTheKeyword() {
        Schemas schemas = schemas("""
                {'type':'object','default':{'nullable':'no'},'properties':{
                  'nullable':{'type':'string'},'a':{'type':'object','properties':{'nullable':true}}}}""");

        assertThat(violations(schemas, "{'nullable':'x','a':{'nullable':1}}")).isEmpty();
        assertThat(violations(schemas, "{'nullable':null,'a':null}")).hasSize(2);
    }

    @Test
    void marksAreFollowedBesideIt() {
        Schemas schemas = schemas("{'properties':{'a':{'nullable':true,'$ref':'#/$defs/p'}},'$defs':{'p':{MARK}}}");

        assertThat(Shorthand.sensitive(schemas, "{'a':1}")).containsExactly("/a");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'nullable':'true','type':'string'         | Write true or false
            'nullable':null                           | Write true or false
            'nullable':1,'$ref':'#/definitions/text'  | Write true or false
            'nullable':false,'type':['string','null'] | Remove one
            'nullable':false,'type':'null'            | Remove one
            'nullable':false,'enum':['x',null]        | Remove one
            """)
    void whatCannotBeHonouredStopsTheStart(String keywords, String mend) {
        for (String dialect : DIALECTS) {
            assertThatExceptionOfType(SetupException.class)
                    .isThrownBy(() -> field(dialect, keywords))
                    .withMessageContainingAll("#/properties/a/nullable", mend);
        }
    }

    private static Schemas field(String dialect, String keywords) {
        return schemas("""
                {'$schema':'%s','required':['a'],'properties':{'a':{%s},'b':{'$ref':'#/definitions/text'}},
                 'definitions':{'text':{'type':'string'},'any':{}}}""".formatted(dialect, keywords));
    }
}
