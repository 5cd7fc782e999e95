package dev.waybill.schema;

import static dev.waybill.schema.Shorthand.json;
import static dev.waybill.schema.Shorthand.schemas;
import static dev.waybill.schema.Shorthand.sensitive;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.waybill.SetupException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MarkersTest {

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'properties':{'a':{'properties':{'b':{MARK}}}}}                         | {'a':{'b':1,'c':2},'b':3} | /a/b
            {'properties':{'a':{'items':{MARK}}}}                                    | {'a':[1,[2]]}             | /a/0 /a/1
            {'prefixItems':[{MARK},{}],'items':{MARK}}                               | [1,2,3]                   | /0 /2
            {'$schema':'http://json-schema.org/draft-07/schema#','items':[{},{MARK}],'additionalItems':{MARK}} | [1,2,3] | /1 /2
            {'properties':{'id':{}},'patternProperties':{'^n':{}},'additionalProperties':{MARK}} | {'id':1,'n1':2,'a/~':3} | /a~1~0
            {'patternProperties':{'name$':{MARK}}}                                   | {'surname':1,'named':2}   | /surname
            {'properties':{'a':{'$ref':'#/$defs/p'}},'$defs':{'p':{MARK}}}           | {'a':{'x':1}}             | /a
            {'properties':{'a':{'$ref':'#p'}},'$defs':{'p':{'$anchor':'p',MARK}}}    | {'a':1}                   | /a
            {'properties':{'a':{'$ref':'#/$defs/p',MARK},'b':{'$ref':'#/$defs/p'}},'$defs':{'p':{}}} | {'a':1,'b':2} | /a
            {'$schema':'http://json-schema.org/draft-07/schema#','properties':{'a':{'$ref':'#/definitions/p',MARK}},'definitions':{'p':{}}} | {'a':1} | /a
            {'allOf':[{'properties':{'a':{MARK}}},{'properties':{'b':{MARK}}}]}      | {'a':1,'b':2,'c':3}       | /a /b
            {'oneOf':[{'properties':{'k':{'const':1},'a':{MARK}}},{'properties':{'k':{'const':2}}}]} | {'k':2,'a':1} | /a
            {'if':{},'then':{'properties':{'a':{MARK}}},'else':{'properties':{'b':{MARK}}}} | {'a':1,'b':2}      | /a /b
            {'dependentSchemas':{'k':{'properties':{'a':{MARK}}}}}                   | {'a':1}                   | /a
            {'properties':{'n':{MARK},'kids':{'items':{'$ref':'#'}}}}                | {'kids':[{'kids':[{'n':1}]}]} | /kids/0/kids/0/n
            {'properties':{'a':{MARK,'properties':{'b':{MARK}}}}}                    | {'a':{'b':1}}             | /a
            {'properties':{'a':{'x-blind-index':true},'b':{'x-gdpr-sensitive':false}}} | {'a':1,'b':2}           | /a
            {'properties':{'name':{MARK}}}                                           | {'n\\u0061me':1,'name':2} | /name /name
            {'properties':{'sensitive':{MARK},'enum':{MARK}},'x-gdpr-purpose':'tax','$defs':{'spare':{'x-gdpr-sensitive':false}}} | {'sensitive':1,'enum':2} | /sensitive /enum
            {'properties':{'a':{'$ref':'#/components/p'}},'components':{'p':{MARK}}} | {'a':1}                   | /a
            {'properties':{'sensitive':true,'gdpr':false,'a':{MARK,'default':{'sensitive':true}}}} | {'sensitive':1,'a':2} | /a
            """)
    void aMarkerIsFollowed(String schema, String payload, String pointers) {
        assertThat(sensitive(schemas(schema), payload)).containsExactly(pointers.split(" "));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "x-gdpr-sensitve", "x-gpdr-sensitive", "X-GDPR-Sensitive", "x_gdpr_sensitive", "gdpr-sensitive",
                        "xGdprSensitive",
                "x-sensitive", "x-gdpr-sensitive ", "x\u2011gdpr\u2011sensitive", "x-gdpr", "x-blindindex",
                        "x-blind-indexed"
            })
    void aMisspeltMarkerIsAnError(String marker) {
        assertThatExceptionOfType(SetupException.class)
                .isThrownBy(() -> schemas("{'properties':{'a':{'" + marker + "':true}}}"))
                .withMessageContainingAll("The schema of a.b", "/properties/a/" + marker, "Spell it x-");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'properties':{'a':{'x-gdpr-sensitive':'true'}}}                  | without quotes
            {'properties':{'a':{'x-blind-index':'true'}}}                     | without quotes
            {'properties':{'a':{},MARK}}                                      | among the names
            {'propertys':{'a':{MARK}}}                                        | marks no field
            {'properties':{'a':{'$ref':'#/$defs/p'}},'$defs':{'p':{'item':{MARK}}}} | marks no field
            {MARK}                                                            | the whole payload
            {'allOf':[{MARK}]}                                                | the whole payload
            {'not':{'properties':{'a':{MARK}}}}                               | under a.b.json#/not cannot be honoured
            {'propertyNames':{MARK}}                                          | propertyNames cannot be honoured
            {'unevaluatedProperties':{MARK}}                                  | unevaluatedProperties cannot be honoured
            {'contains':{'$ref':'#/$defs/p'},'$defs':{'p':{MARK}}}            | contains cannot be honoured
            {'$dynamicAnchor':'n','properties':{'a':{MARK},'b':{'$dynamicRef':'#n'}}} | cannot be followed through
            {'properties':{'a':{'type':'object','x-blind-index':true}}}       | not text or a number
            {'properties':{'a':{'x-gdpr-sensitive':false,'x-blind-index':true}}} | An indexed field is sealed
            {'properties':{'a':{MARK},'a':{}}}                                | Duplicate
            """)
    void aMarkerThatCannotBeHonouredIsAnError(String schema, String explanation) {
        assertThatExceptionOfType(SetupException.class)
                .isThrownBy(() -> schemas(schema))
                .withMessageContaining(explanation);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'$defs':{'p':{MARK}}}                                  | /$defs/p/x-gdpr-sensitive             | Refer to it
            {'definitions':{'p':{'items':{'x-blind-index':'tax'}}}} | /definitions/p/items/x-blind-index    | Refer to it
            {'components':{'schemas':{'default':{MARK}}}}           | /schemas/default/x-gdpr-sensitive     | Refer to it
            {'$defs':{'p':{'$ref':'#/$defs/q'},'q':{MARK}}}         | /$defs/q/x-gdpr-sensitive             | Refer to it
            {'properties':{'a':{'const':{MARK}}}}                   | /properties/a/const/x-gdpr-sensitive  | is data
            {'properties':{'a':{'default':{MARK}}}}                 | /a/default/x-gdpr-sensitive           | is data
            {'examples':[{'a':{MARK}}]}                             | /examples/0/a/x-gdpr-sensitive        | is data
            {'enum':[{MARK}]}                                       | /enum/0/x-gdpr-sensitive              | is data
            {'$ref':'#/example','example':{'items':{'x-gdpr':true}}} | /example/items/x-gdpr                | Spell it
            """)
    void aMarkerThatNoEventTypeReachesIsAnError(String schema, String place, String mend) {
        assertThatExceptionOfType(SetupException.class)
                .isThrownBy(() -> schemas(schema))
                .withMessageContainingAll(place, mend);
    }

    @Test
    void anIndexIsNamedAfterItsNearestMemberOrItsMarker() {
        byte[] payload = json("{'p':{'tax':'1','mail':['2'],'vat':3,'by':{'home':'4'},'none':null}}")
                .getBytes(UTF_8);
        Schemas schemas = schemas("""
                {'properties':{'p':{MARK,'properties':{
                  'tax':{'$ref':'#/$defs/i'}, 'mail':{'items':{'$ref':'#/$defs/i'}}, 'vat':{'x-blind-index':'tax'},
                  'by':{'additionalProperties':{'$ref':'#/$defs/i'}}, 'none':{'$ref':'#/$defs/i'}}}},
                 '$defs':{'i':{'x-blind-index':true}}}""");

        assertThat(schemas.sensitiveFields()
                        .get(Shorthand.TYPE)
                        .find(payload)
                        .orElseThrow()
                        .indexed())
                .extracting(each -> each.field() + "=" + new String(each.value().in(payload), UTF_8))
                .containsExactly("tax=\"1\"", "mail=\"2\"", "tax=3", "by=\"4\"");
    }

    @Test
    void aChangeToOtherFieldsLeavesTheRulesAsTheyAre() {
        assertThat(schemas("{'properties':{'z':{},'b':{MARK},'a':{MARK,'type':'string'}}}")
                        .sensitiveFields()
                        .get(Shorthand.TYPE)
                        .rules())
                .isEqualTo(schemas("{'properties':{'a':{MARK},'b':{MARK}}}")
                        .sensitiveFields()
                        .get(Shorthand.TYPE)
                        .rules());
    }
}
