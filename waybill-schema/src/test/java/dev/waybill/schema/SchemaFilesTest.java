package dev.waybill.schema;

import static dev.waybill.schema.Shorthand.json;
import static dev.waybill.schema.Shorthand.schemas;
import static dev.waybill.schema.Shorthand.sensitive;
import static dev.waybill.schema.Shorthand.violations;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.waybill.SetupException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.SocketTimeoutException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SchemaFilesTest {

    private static final String SCHEMA = json("{\n'properties':{'straße':{MARK}}\n}\n");

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({"UTF-8,false,a.b.json", "UTF-8,true,a.b.schema.json", "UTF-16LE,true,a.b.JSON", "UTF-16BE,true,a.b.json"
    })
    void aFileIsReadHoweverItWasSaved(String encoding, boolean byteOrderMark, String name) throws IOException {
        Files.writeString(
                folder.resolve(name),
                (byteOrderMark ? "\uFEFF" : "") + SCHEMA.replace("\n", "\r\n"),
                Charset.forName(encoding));
        write("._a.b.json", "what macOS leaves");
        write("README.md", "Our schemas.");

        assertThat(sensitive(load(), "{'straße':1}")).containsExactly("/straße");
    }

    @Test
    void referencesReachOtherFilesByPathAndById() throws IOException {
        write("a.b.json", """
                {'$id':'https://shop.example/schemas/a.b.json','properties':{
                  'x':{'$ref':'common/person.json'}, 'y':{'$ref':'urn:shop:iban'}, 'z':{'$ref':'address.json'}}}""");
        write("c.d.json", "{'properties':{'x':{'$ref':'./common/person.json#/properties/name'}}}");
        write("common/person.json", "{'properties':{'name':{MARK,'type':'string'},'home':{'$ref':'../address.json'}}}");
        write("common/iban.json", "{'$id':'urn:shop:iban',MARK}");
        write("address.json", "{MARK}");

        Schemas schemas = load();

        assertThat(sensitive(schemas, "{'x':{'name':'n','home':1,'id':1},'y':1,'z':1}"))
                .containsExactly("/x/name", "/x/home", "/y", "/z");
        assertThat(violations(schemas, "{'x':{'name':1}}")).containsExactly("/x/name fails type \"string\"");
        assertThat(schemas.sensitiveFields()).containsOnlyKeys("a.b", "c.d");
    }

    @Test
    void aMarkedFileThatNoEventTypeReachesIsAMistake() throws IOException {
        write("a.b.json", "{}");
        write("parts/person.json", "{'properties':{'name':{MARK}}}");

        assertThatExceptionOfType(SetupException.class)
                .isThrownBy(this::load)
                .withMessageContainingAll("person.json", "/properties/name/x-gdpr-sensitive", "Refer to it");
    }

    @Test
    void aReferenceFromAnUnusedFileReachesNothing() throws IOException {
        write("a.b.json", "{}");
        write("parts/unused.json", "{'$ref':'../address.json'}");
        write("address.json", "{MARK}");

        assertThatExceptionOfType(SetupException.class)
                .isThrownBy(this::load)
                .withMessageContainingAll("address.json", "Refer to it");
    }

    @Test
    void aFileMayBeTrueOrFalse() throws IOException {
        write("a.b.json", "{'properties':{'x':{'$ref':'parts/any.json'},'y':{'$ref':'c.d.json'},'z':{MARK}}}");
        write("parts/any.json", "true");
        write("c.d.json", "false\n");

        assertThat(violations(load(), "{'x':1,'y':2}")).containsExactly("/y is not allowed: its schema is false");
        assertThat(load().covers("c.d")).isTrue();
    }

    @Test
    void aNameMayCarryAVersion() throws IOException {
        write("a.b.json", "{'$ref':'a.b@2.json'}");
        write("a.b@2.json", SCHEMA);

        assertThat(load().sensitiveFields()).containsOnlyKeys("a.b", "a.b@2");
    }

    @Test
    void twoFilesWithTheSameBytesEachHaveTheirOwnReferences() throws IOException {
        write("a.b.json", "{'properties':{'firm':{'$ref':'firm/party.json'},'human':{'$ref':'human/party.json'}}}");
        for (String kind : List.of("firm", "human")) {
            write(kind + "/party.json", "{'$ref':'address.json'}");
            write(kind + "/address.json", kind.equals("human") ? "{MARK}" : "{}");
        }

        assertThat(sensitive(load(), "{'firm':1,'human':2}")).containsExactly("/human");
    }

    @ParameterizedTest
    @ValueSource(strings = {"{'properties':{'a':{'$ref':'URL'}}}", "{'$schema':'URL'}", "{'not':{'$ref':'URL#/a'}}"})
    void nothingIsFetched(String schema) throws IOException {
        try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            String url = "http://127.0.0.1:" + server.getLocalPort() + "/s.json";

            assertThatExceptionOfType(SetupException.class)
                    .isThrownBy(() -> schemas(schema.replace("URL", url)))
                    .withMessageContainingAll(url, "None is fetched");
            server.setSoTimeout(1);
            assertThatExceptionOfType(SocketTimeoutException.class).isThrownBy(server::accept);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            a.b.json | {'type':'object',}                       | is not JSON at line 1
            a.b.json | []                                       | is not a JSON object, true or false
            a.b.json | {'type':'strng'}                         | /type
            a.b.json | {'required':'a'}                         | /required
            a.b.json | {'pattern':'('}                          | cannot be used
            a.b.json | {'items':{'$ref':'#/$defs/gone'}}        | /$defs/gone
            a.b.json | {'items':{'$ref':'gone.json'}}           | refers to gone.json
            a.b.yaml | type: object                             | Save it as JSON
            a b.json | {}                                       | is not named for an event type
            """)
    void aMistakeNamesItsFile(String name, String content, String explanation) throws IOException {
        write(name, content);

        assertThatExceptionOfType(SetupException.class)
                .isThrownBy(this::load)
                .withMessageContainingAll(name, explanation);
    }

    @Test
    void aFolderWithoutSchemasIsAMistake() {
        assertThatExceptionOfType(SetupException.class).isThrownBy(this::load).withMessageContaining("has no schema");
        assertThatExceptionOfType(SetupException.class)
                .isThrownBy(() -> Schemas.builder().folder(folder.resolve("gone")))
                .withMessageContaining("no such file or folder");
        assertThatExceptionOfType(SetupException.class)
                .isThrownBy(() -> Schemas.builder().classpath("gone"))
                .withMessageContaining("has no schema");
    }

    @Test
    void theClassPathsFoldersAndJarsAreJoined() throws IOException {
        Path jar = folder.resolve("my app.jar");
        try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar))) {
            out.putNextEntry(new JarEntry("schemas/"));
            out.putNextEntry(new JarEntry("schemas/a.b.json"));
            out.write(json("{'$ref':'parts/p.json'}").getBytes(UTF_8));
        }
        write("my classes/schemas/parts/p.json", SCHEMA);
        URL[] classPath = {
            jar.toUri().toURL(), folder.resolve("my classes").toUri().toURL()
        };

        try (URLClassLoader loader = new URLClassLoader(classPath, null)) {
            assertThat(sensitive(
                            Schemas.builder().classpath("/schemas/", loader).build(), "{'straße':1}"))
                    .hasSize(1);
        }
    }

    private Schemas load() {
        return Schemas.builder().folder(folder).build();
    }

    private void write(String name, String content) throws IOException {
        Files.createDirectories(folder.resolve(name).getParent());
        Files.writeString(folder.resolve(name), json(content));
    }
}
