package dev.waybill.schema;

import static dev.waybill.schema.Shorthand.schemas;
import static dev.waybill.schema.Shorthand.violations;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ValidationTest {

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'required':['a']}                                   | {}                   | ` lacks "a", which is required`
            {'properties':{'a':{'items':{'maxLength':2}}}}       | {'a':['x','SECRET']} | /a/1 fails maxLength 2
            {'properties':{'a':{'format':'email'}}}              | {'a':'SECRET'}       | /a fails format "email"
            {'properties':{'a':{'format':'date-time'}}}          | {'a':'2026-02-30T00:00:00Z'} | /a fails format "date-time"
            {'properties':{'a':{'format':'uuid'}}}               | {'a':'SECRET'}       | /a fails format "uuid"
            {'properties':{'a':{'enum':['x','y']}}}              | {'a':'SECRET'}       | /a fails enum ["x","y"]
            {'properties':{'a':{'type':'integer'}}}              | {'a':'12'}           | /a fails type "integer"
            {'properties':{'a':{'maximum':9007199254740992}}}    | {'a':9007199254740993} | /a fails maximum 9007199254740992
            {'properties':{'a':{'multipleOf':0.01}}}             | {'a':10.000000000000000000001} | /a fails multipleOf 0.01
            {'additionalProperties':false}                       | {'b':1}              | /b is not allowed by additionalProperties
            """)
    void aViolationNamesItsPathAndRule(String schema, String payload, String violation) {
        assertThat(violations(schemas(schema), payload)).containsExactly(violation);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            email     | ann@shop.example      | true
            email     | a.b+c@build.internal  | true
            email     | ann@[127.0.0.1]       | true
            email     | ann..b@shop.com       | false
            email     | ann@-shop.com         | false
            email     | ann@shop.com.         | false
            email     | zoë@shop.com          | false
            idn-email | zoë@bücher.example    | true
            idn-email | zoë                   | false
            hostname  | db.build.internal     | true
            uri       | https://shop.example/ | true
            """)
    void anAddressIsJudgedByItsSyntaxAndNotByAListOfDomains(String format, String value, boolean valid) {
        assertThat(violations(schemas("{'format':'" + format + "'}"), "'" + value + "'")
                        .isEmpty())
                .isEqualTo(valid);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            BOOLEAN                                                  | {}
            {'$ref':'#/$defs/a','$defs':{'a':BOOLEAN}}               | {}
            {'$ref':'#/components/schemas/a','components':{'schemas':{'a':BOOLEAN}}} | {}
            {'properties':{'a':BOOLEAN}}                             | {'a':1}
            {'properties':{'sensitive':BOOLEAN}}                     | {'sensitive':1}
            {'$ref':'#/$defs/Sensitive','$defs':{'Sensitive':BOOLEAN}} | {}
            {'patternProperties':{'a':BOOLEAN}}                      | {'a':1}
            {'additionalProperties':BOOLEAN}                         | {'a':1}
            {'unevaluatedProperties':BOOLEAN}                        | {'a':1}
            {'propertyNames':BOOLEAN}                                | {'a':1}
            {'dependentSchemas':{'a':BOOLEAN}}                       | {'a':1}
            {'items':BOOLEAN}                                        | [1]
            {'prefixItems':[BOOLEAN]}                                | [1]
            {'unevaluatedItems':BOOLEAN}                             | [1]
            {'contains':BOOLEAN}                                     | [1]
            {'allOf':[BOOLEAN]}                                      | 1
            {'anyOf':[false,BOOLEAN]}                                | 1
            {'oneOf':[false,BOOLEAN]}                                | 1
            {'not':{'not':BOOLEAN}}                                  | 1
            {'if':BOOLEAN,'else':false}                              | 1
            {'if':true,'then':BOOLEAN}                               | 1
            {DRAFT7,'items':BOOLEAN}                                 | [1]
            {DRAFT7,'items':[BOOLEAN]}                               | [1]
            {DRAFT7,'items':[true],'additionalItems':BOOLEAN}        | [1,2]
            {DRAFT7,'dependencies':{'a':BOOLEAN}}                    | {'a':1}
            """)
    void trueAndFalseAreSchemas(String schema, String payload) {
        String text = schema.replace("DRAFT7", "'$schema':'http://json-schema.org/draft-07/schema#'");

        assertThat(violations(schemas(text.replace("BOOLEAN", "true")), payload))
                .isEmpty();
        assertThat(violations(schemas(text.replace("BOOLEAN", "false")), payload))
                .isNotEmpty()
                .noneMatch(violation -> violation.contains("cannot be checked"));
    }

    @Test
    void aSealedValueDoesNotExcuseItsName() {
        assertThat(violations(schemas("{'propertyNames':{'minLength':2}}"), "{'s':'?'}", "/s"))
                .containsExactly("/s is not allowed by propertyNames");
    }

    @Test
    void whatIsEvaluatedIsRememberedWhileOtherValuesAreValidated() {
        Schemas schemas = schemas("""
                {'allOf':[{'properties':{'a':{'$ref':'#'}}},{'properties':{'b':{'items':{'$ref':'#'}}}}],
                 'unevaluatedProperties':false}""");

        assertThat(violations(schemas, "{'a':{'a':{},'b':[]},'b':[{'a':{}},{'a':{},'c':1}]}"))
                .contains("/b/1/c is not allowed by unevaluatedProperties")
                .noneMatch(violation -> violation.matches("(/b/1)?/a.*"));
    }

    @Test
    void amountsAreExact() {
        assertThat(violations(schemas("{'items':{'multipleOf':0.01}}"), "[19.99, 0.07, 10.50, 100, 1e2]"))
                .isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"{'a':-1,'a':1}", "{'a':1e999999999}", "{'a':1e-999999999}", "", "{'a':1} 2", "nonsense"})
    void whatTwoReadersMightReadDifferentlyOrNotAtAllIsRefused(String payload) {
        assertThat(violations(schemas("{'properties':{'a':{'minimum':0,'multipleOf':0.1}}}"), payload))
                .singleElement()
                .asString()
                .contains("must be JSON");
    }

    @Test
    void aPatternThatOverflowsIsAViolation() {
        assertThat(violations(schemas("{'pattern':'^(a|b)*$'}"), "'" + "ab".repeat(200_000) + "'"))
                .singleElement()
                .asString()
                .contains("cannot be checked");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'properties':{'s':{'type':'integer'},'n':{'minimum':1}}}                        | {'s':'?','n':1}   | true
            {'properties':{'s':{'type':'integer'},'n':{'minimum':1}}}                        | {'s':'?','n':0}   | false
            {'required':['s','n']}                                                           | {'s':'?'}         | false
            {'properties':{'s':{'oneOf':[{'type':'object'},{'type':'null'}]}}}               | {'s':'?'}         | true
            {'oneOf':[{'properties':{'k':{'const':1},'s':{'type':'integer'}}},{'properties':{'k':{'const':2}}}]} | {'k':1,'s':'?'} | true
            {'oneOf':[{'properties':{'k':{'const':1},'s':{'type':'integer'}}},{'properties':{'k':{'const':2}}}]} | {'k':3,'s':'?'} | false
            {'oneOf':[{'properties':{'s':{'pattern':'.'}}},{'properties':{'s':{'minLength':1}}}]} | {'s':'?'}    | true
            {'anyOf':[{'required':['x']},{'anyOf':[{'required':['y']},{'properties':{'s':{'type':'integer'}}}]}]} | {'s':'?'} | true
            {'oneOf':[{'required':['x']},{},{'properties':{'s':{'type':'string'}}}]}         | {'s':'?'}         | true
            {'oneOf':[{'required':['x']},{},{}],'required':['y']}                            | {'s':'?'}         | false
            {'properties':{'s':{'type':['integer','null']}},'unevaluatedProperties':false}   | {'s':'?'}         | true
            {'anyOf':[{'required':['x']},{'required':['y']}]}                                | {'s':'?'}         | false
            {'properties':{'n':{'oneOf':[{},{}]}}}                                           | {'s':'?','n':1}   | false
            {'if':{'properties':{'s':{'const':1}}},'else':{'required':['x']}}                | {'s':'?'}         | true
            {'not':{'properties':{'s':{'type':'string'}}}}                                   | {'s':'?'}         | true
            {'properties':{'n':{'not':{'const':1}}}}                                         | {'s':'?','n':1}   | false
            """)
    void aSealedValuePassesEveryRuleAndTheRestIsStillChecked(String schema, String payload, boolean passes) {
        assertThat(violations(schemas(schema), payload)).isNotEmpty();
        assertThat(violations(schemas(schema), payload, "/s").isEmpty()).isEqualTo(passes);
    }
}
