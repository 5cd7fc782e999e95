package dev.waybill.schema;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.crypto.tink.subtle.AesGcmJce;
import dev.waybill.EventName;
import dev.waybill.TenantContext;
import dev.waybill.Waybill;
import dev.waybill.internal.fields.PayloadValue;
import dev.waybill.internal.fields.SealedValues;
import dev.waybill.testing.PostgresServer;
import dev.waybill.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.List;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Holds the manual's page on formats, its vectors and its JavaScript, against the code. */
class FormatsTest {

    private static final Page PAGE = Page.named("formats.md");
    private static final EventName EVENT = new EventName("/shop", "e-1", "invoice.issued");

    @TempDir
    Path folder;

    @Test
    void theVectorsHold() {
        Keyring keyring = Keyring.parse(PAGE.blocks("json").get(0));

        assertThat(PAGE.rows()).hasSize(6).allSatisfy(row -> {
            if (row.get(2).startsWith(SealedValues.PREFIX)) {
                assertThat(keyring.open(row.get(2), SealedValues.context(EVENT, row.get(0))))
                        .asString(UTF_8)
                        .isEqualTo(row.get(1));
            } else {
                assertThat(keyring.index(row.get(0), row.get(1))).isEqualTo(row.get(2));
            }
        });
    }

    @Test
    void aSubjectsVectorsHold() throws IOException {
        Keyring keyring = Keyring.parse(PAGE.blocks("json").get(0));
        JsonNode row = new ObjectMapper().readTree(PAGE.blocks("json").get(1));
        try (TestDatabase db = PostgresServer.shared().newDatabase();
                Waybill node = nodeWith(keyring, db)) {
            db.execute(
                    "INSERT INTO waybill_subject_key (id, namespace, mark, subject, wrapped) VALUES (?, '', '', ?, ?)",
                    row.get("id").asText(),
                    row.get("subject").asText(),
                    row.get("wrapped").asText());

            assertThat(node.subjectKeys().open(row.get("envelope").asText(), contextOf("/name")))
                    .contains("\"Zoë\"");
            assertThat(node.subjectKeys().seal("customer-42", "", ""))
                    .startsWith("$sealed:2:" + row.get("id").asText() + ":");
        }
    }

    @Test
    void nodeAndJavaShareASubjectsKey() throws IOException, InterruptedException {
        Keyring keyring = Keyring.generate();
        keyring.saveAs(folder.resolve("keyring.json"));
        try (TestDatabase db = PostgresServer.shared().newDatabase();
                Waybill node = nodeWith(keyring, db);
                TenantContext.Scope entered = node.enterTenant("zoë")) {
            Files.writeString(
                    folder.resolve("envelope"), node.subjectKeys().seal("Ann B", "\"Zoë 😀\"", contextOf("/name")));
            Files.write(folder.resolve("row.json"), db.rows("SELECT row_to_json(k) FROM waybill_subject_key k"));

            List<String> lines = runInNode("""
                    const [keyring, row] = ["keyring.json", "row.json"].map((file) => JSON.parse(readFileSync(file)));
                    const envelope = readFileSync("envelope", "utf8");
                    console.log(open(keyring, event, "/name", envelope, new Map([[row.id, row]])));
                    console.log(open(keyring, event, "/name", envelope, new Map([[row.id, { ...row, wrapped: null }]])));
                    console.log(subjectEntry(keyring, "zoë", "Ann B") === row.subject && row.mark === "\\uFDD0zoë");
                    console.log(sealFor(keyring, row, event, "/salary", "10.50"));
                    """);

            assertThat(lines).startsWith("\"Zoë 😀\"", "null", "true");
            assertThat(node.subjectKeys().open(lines.get(3), contextOf("/salary")))
                    .contains("10.50");
        }
    }

    @Test
    void aTenantsEntryIsMadeOfThePlainOne() {
        Keyring keyring = Keyring.parse(PAGE.blocks("json").get(0));

        assertThat(entryInScope(keyring, "2752b88686847fa5", keyring.index("taxId", "DE 123 456")))
                .isEqualTo("8:~2752b88686847fa5:OwgR_PP6zdby5e-B_aDd6cY-H-mcf_q_2QItJd3a1No");
    }

    /** As the page says. TenantErasureTest holds the stored entries against it. */
    static String entryInScope(Keyring keyring, String scope, String plain) {
        return keyring.index("~" + scope, plain).replace(":", ":~" + scope + ":");
    }

    /** The file is the page's keyring as the first release wrapped it, with a key of zeros. */
    @Test
    void aWrappedKeyringOfTheFirstReleaseOpens() throws GeneralSecurityException {
        Keyring keyring =
                Keyring.fromFile(Path.of("src/test/resources/wrapped-keyring.json"), new AesGcmJce(new byte[32]));

        assertThat(keyring.wrappedBy()).contains("local-kms://one");
        assertThat(keyring.open(
                        "$sealed:1:7:AgICAgICAgICAgICqhg3jonJbuR_N26AvAF1mGwUIJ3q",
                        SealedValues.context(EVENT, "/lines/0/salary")))
                .asString(UTF_8)
                .isEqualTo("10.50");
        assertThat(keyring.index("taxId", "DE 123 456")).isEqualTo("8:JDLO3ZoFplgCDLpf10FOZfAdOo04y42o9VuSqPjCrSQ");
    }

    @Test
    void nodeReadsWhatJavaSealsAndJavaReadsWhatNodeSeals() throws IOException, InterruptedException {

        Keyring added = Keyring.generate().withNewKey(Keyring.Use.SEALING);
        Keyring keyring = added.withPrimary(KeyringTest.newest(added, Keyring.Use.SEALING));
        keyring.saveAs(folder.resolve("keyring.json"));
        byte[] payload = "{\"name\": \"Zoë 😀\"}".getBytes(UTF_8);
        Files.write(
                folder.resolve("payload.json"),
                SealedValues.seal(
                        EVENT,
                        payload,
                        List.of(new PayloadValue("/name", 9, payload.length - 1)),
                        (value, json, context) -> added.seal(json, context)));
        List<String> lines = runInNode("""
                const [keyring, payload] = ["keyring.json", "payload.json"].map((file) => JSON.parse(readFileSync(file)));
                console.log(open(keyring, event, "/name", payload.name));
                console.log(seal(keyring, event, "/salary", "10.50"));
                console.log(index(keyring, "name", " ZOË  İ Σ"));
                const asGiven = seal(keyring, { ...event, source: "Billing Service" }, "/n", "1");
                console.log(open(keyring, { ...event, source: "Billing%20Service" }, "/n", asGiven));
                """);

        assertThat(lines.get(0)).isEqualTo("\"Zoë 😀\"");
        assertThat(keyring.open(lines.get(1), SealedValues.context(EVENT, "/salary")))
                .asString(UTF_8)
                .isEqualTo("10.50");
        assertThat(lines.get(2)).isEqualTo(keyring.index("name", " ZOË  İ Σ"));
        assertThat(lines.get(3)).isEqualTo("1");
    }

    /** Returns the lines that a script prints, after the page's code. */
    private List<String> runInNode(String script) throws IOException, InterruptedException {
        String node = System.getenv().getOrDefault("WAYBILL_TEST_NODE", "node");
        Assumptions.assumeFalse(node.isEmpty(), "./test could not get Node.js");
        Files.writeString(folder.resolve("run.mjs"), PAGE.blocks("js").get(0) + """
                import { readFileSync } from "node:fs";
                const event = { source: "/shop", id: "e-1", type: "invoice.issued" };
                """ + script);
        Process process = new ProcessBuilder(node, "run.mjs")
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .start();
        List<String> lines = new String(process.getInputStream().readAllBytes(), UTF_8)
                .lines()
                .toList();

        assertThat(process.waitFor()).as("%s", lines).isZero();
        return lines;
    }

    private static Waybill nodeWith(Keyring keyring, TestDatabase db) {
        return Waybill.builder(db.pool(2))
                .schemas(Schemas.builder().keyring(keyring).build())
                .publishOnly()
                .start();
    }

    private static String contextOf(String pointer) {
        return new String(SealedValues.context(EVENT, pointer), UTF_8);
    }
}
