package dev.waybill.schema;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.crypto.tink.subtle.AesGcmJce;
import dev.waybill.EventName;
import dev.waybill.internal.fields.PayloadValue;
import dev.waybill.internal.fields.SealedValues;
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
        String node = System.getenv().getOrDefault("WAYBILL_TEST_NODE", "node");
        Assumptions.assumeFalse(node.isEmpty(), "./test could not get Node.js");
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
        Files.writeString(folder.resolve("run.mjs"), PAGE.blocks("js").get(0) + """
                import { readFileSync } from "node:fs";
                const [keyring, payload] = ["keyring.json", "payload.json"].map((file) => JSON.parse(readFileSync(file)));
                const event = { source: "/shop", id: "e-1", type: "invoice.issued" };
                console.log(open(keyring, event, "/name", payload.name));
                console.log(seal(keyring, event, "/salary", "10.50"));
                console.log(index(keyring, "name", " ZOË  İ Σ"));
                const asGiven = seal(keyring, { ...event, source: "Billing Service" }, "/n", "1");
                console.log(open(keyring, { ...event, source: "Billing%20Service" }, "/n", asGiven));
                """);

        Process process = new ProcessBuilder(node, "run.mjs")
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .start();
        List<String> lines = new String(process.getInputStream().readAllBytes(), UTF_8)
                .lines()
                .toList();

        assertThat(process.waitFor()).as("%s", lines).isZero();
        assertThat(lines.get(0)).isEqualTo("\"Zoë 😀\"");
        assertThat(keyring.open(lines.get(1), SealedValues.context(EVENT, "/salary")))
                .asString(UTF_8)
                .isEqualTo("10.50");
        assertThat(lines.get(2)).isEqualTo(keyring.index("name", " ZOË  İ Σ"));
        assertThat(lines.get(3)).isEqualTo("1");
    }
}
