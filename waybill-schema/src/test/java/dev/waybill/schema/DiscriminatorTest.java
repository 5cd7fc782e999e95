package dev.waybill.schema;

import static dev.waybill.schema.Shorthand.json;
import static dev.waybill.schema.Shorthand.schemas;
import static dev.waybill.schema.Shorthand.sensitive;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.waybill.SetupException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DiscriminatorTest {

    private static final String TAXED = "'properties':{'taxId':{MARK}}";

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'discriminator':{'mapping':{'p':'#/components/schemas/P'}},'components':{'schemas':{'P':{TAXED}}}}",
                "{'discriminator':{'mapping':{'sensitive':'P'}},'components':{'schemas':{'P':{TAXED}}}}",
                "{'discriminator':{'mapping':{'p':'P'}},'$defs':{'P':{TAXED}}}",
                "{'discriminator':{'mapping':{'p':'#p'}},'$defs':{'P':{'$anchor':'p',TAXED}}}",
                "{'discriminator':{'defaultMapping':'P'},'$defs':{'P':{TAXED}}}",
                "{'discriminator':{'propertyName':'kind'},'$defs':{'P':{'allOf':[{'$ref':'#'},{TAXED}]}}}",
                "{'discriminator':{'propertyName':'kind'},'$defs':{'P':{'$ref':'#',TAXED}}}",
                "{'discriminator':{'mapping':{'f':'F'}},'$defs':{'F':true,'P':{'allOf':[{'$ref':'#'}],TAXED}}}",
                "{'discriminator':'kind','$defs':{'P':{'allOf':[{'$ref':'#/$defs/Q'}],TAXED},'Q':{'allOf':[{'$ref':'#'}]}}}",
                "{'discriminator':'kind','$defs':{'a':{'$defs':{'P/~':{'allOf':[{'$ref':'#'}],TAXED}}}}}",
                """
                {'$ref':'#/components/schemas/Party','components':{'schemas':{
                  'Party':{'discriminator':{'propertyName':'kind'}},
                  'Sensitive':{'allOf':[{'$ref':'#/components/schemas/Party'},{TAXED}]}}}}""",
                """
                {'$schema':'http://json-schema.org/draft-04/schema#','$ref':'#/definitions/Party','definitions':{
                  'Party':{'discriminator':'kind'}, 'P':{'allOf':[{'$ref':'#/definitions/Party'},{TAXED}]}}}"""
            })
    void aSubtypesMarksAreSealedWhateverKindThePayloadNames(String schema) {
        assertThat(sensitive(schemas(schema.replace("TAXED", TAXED)), "{'kind':'other','taxId':1}"))
                .containsExactly("/taxId");
    }

    @Test
    void subtypesAreFoundInOtherFiles() throws IOException {
        write("a.b.json", "{'properties':{'party':{'$ref':'parts/party.json'}}}");
        write("parts/party.json", "{'discriminator':{'mapping':{'a':'a.json','b':'../more/all.json#/b','c':'C'}}}");
        write("parts/a.json", "{'properties':{'a':{MARK}}}");
        write("more/all.json", """
                {'b':{'properties':{'b':{MARK}}}, 'components':{'schemas':{
                  'C':{'properties':{'c':{MARK}}},
                  'D':{'allOf':[{'$ref':'../parts/party.json'}],'properties':{'d':{MARK}}}}}}""");
        write("more/e.json", "{'allOf':[{'$ref':'../parts/party.json'}],'properties':{'e':{MARK}}}");

        assertThat(sensitive(
                        Schemas.builder().folder(folder).build(), "{'a':1,'party':{'a':1,'b':1,'c':1,'d':1,'e':1}}"))
                .containsExactly("/party/a", "/party/b", "/party/c", "/party/d", "/party/e");
    }

    @Test
    void aSchemaThatOnlyHoldsOrSharesABaseWithTheParentIsNoSubtype() {
        Schemas schemas = schemas("""
                {'properties':{'party':{'$ref':'#/$defs/Party'},'note':{'$ref':'#/$defs/Note'},'discriminator':{}},
                 '$defs':{'Base':{}, 'Party':{'allOf':[{'$ref':'#/$defs/Base'}],'discriminator':'kind'},
                   'Note':{'allOf':[{'$ref':'#/$defs/Base'}],'properties':{'by':{'$ref':'#/$defs/Party'},'a':{MARK}}}}}""");

        assertThat(sensitive(schemas, "{'party':{'a':1},'note':{'a':1}}")).containsExactly("/note/a");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'mapping':{'p':'Gone'}}         | /discriminator/mapping/p leads nowhere
            {'mapping':{'p':'#/$defs/Gone'}} | /discriminator/mapping/p leads nowhere
            {'mapping':{'p':'#gone'}}        | /discriminator/mapping/p leads nowhere
            {'mapping':{'p':'gone.json'}}    | /discriminator/mapping/p leads nowhere
            {'mapping':{'p':''}}             | /discriminator/mapping/p leads nowhere
            {'mapping':{'p':{}}}             | /discriminator/mapping/p leads nowhere
            {'mapping':['P']}                | /discriminator/mapping is not an object
            true                             | /discriminator is neither
            """)
    void aDiscriminatorThatCannotBeFollowedStopsTheStart(String discriminator, String explanation) {
        assertThatExceptionOfType(SetupException.class)
                .isThrownBy(() -> schemas("{'discriminator':" + discriminator + "}"))
                .withMessageContainingAll("The schema of a.b", explanation);
    }

    private void write(String name, String content) throws IOException {
        Files.createDirectories(folder.resolve(name).getParent());
        Files.writeString(folder.resolve(name), json(content));
    }
}
