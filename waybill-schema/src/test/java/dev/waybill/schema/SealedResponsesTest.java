package dev.waybill.schema;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.GuardedRequest;
import dev.waybill.GuardedResponse;
import dev.waybill.PersonalData;
import dev.waybill.SealException;
import dev.waybill.Waybill;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class SealedResponsesTest extends OnEachDatabase {

    private final List<String> runs = new ArrayList<>();

    @Test
    void aResponseIsSealedToItsRequestAndKeepsItsKeyInUse() throws SQLException {
        long old = KeyringTest.newest(keyring, Keyring.Use.SEALING);
        Keyring grown = keyring.withNewKey(Keyring.Use.SEALING);
        long added = KeyringTest.newest(grown, Keyring.Use.SEALING);
        Keyring rotated = grown.withPrimary(added);
        Waybill before = start(builder -> builder.schemas(schemas(keyring)));
        Waybill after = start(builder -> builder.schemas(schemas(rotated)));
        Waybill keyless = start(builder -> builder);
        PersonalData data = PersonalData.open(pool);

        call(before, "ada");
        call(after, "bob");

        assertThat(stored()).contains("$sealed:1:" + old).doesNotContain(NAME, TAX_ID);
        GuardedResponse repeat = call(after, "ada");
        assertThat(repeat.body()).asString(UTF_8).isEqualTo(invoice(TAX_ID));
        assertThat(repeat.headers().get("Location")).containsExactly("/" + NAME);
        assertThatThrownBy(() -> call(before, "bob")).isInstanceOf(SealException.class);
        assertThatThrownBy(() -> call(keyless, "bob")).hasMessageContainingAll("key " + added, "no keyring");
        assertThat(List.of(old, added)).map(data::usesOfKey).containsExactly(1L, 1L);
        assertThat(data.verify(rotated).opened()).isEqualTo(2);
        assertThat(data.verify(keyring).problems()).singleElement().asString().contains("response", "key " + added);

        db.execute(
                "UPDATE waybill_request SET response = (SELECT r FROM (SELECT DISTINCT response AS r FROM waybill_request"
                        + " WHERE key_id = ?) moved) WHERE key_id = ?",
                old,
                added);
        assertThatThrownBy(() -> call(after, "bob")).isInstanceOf(SealException.class);
        assertThat(runs).containsExactly("ada", "bob");

        call(keyless, "eve");
        assertThat(call(after, "eve").headers()).containsKey("Idempotent-Replayed");
        db.execute("UPDATE waybill_request SET received_at = received_at - INTERVAL '8' DAY");
        after.operations().prune();
        assertThat(List.of(old, added)).map(data::usesOfKey).containsOnly(0L);
    }

    private GuardedResponse call(Waybill node, String caller) {
        GuardedRequest request = GuardedRequest.of("POST", "/invoices", new byte[0])
                .withCaller(caller)
                .withKey("k");
        return node.requestGuard().handle(request, tx -> {
            runs.add(caller);
            return GuardedResponse.json(201, invoice(TAX_ID)).withHeader("Location", "/" + NAME);
        });
    }
}
