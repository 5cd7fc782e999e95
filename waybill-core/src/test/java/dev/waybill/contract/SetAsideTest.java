package dev.waybill.contract;

import static dev.waybill.Intake.Outcome.SET_ASIDE;
import static dev.waybill.Intake.Outcome.STORED;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.Inbox;
import dev.waybill.Inbox.Field;
import dev.waybill.IncomingMessage;
import dev.waybill.Intake;
import dev.waybill.Operations;
import dev.waybill.SetAside;
import dev.waybill.Waybill;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SetAsideTest extends Contract {

    private static final byte[] EMPTY_OBJECT = "{}".getBytes(UTF_8);

    @Test
    void aRequestsCredentialsAreNotKeptAndDataInABatchIsNoEvent() {
        Waybill waybill = start(node().inbox(Inbox.named("web")));
        Map<String, String> request = Map.of("Host", "shop", "Authorization", "Bearer hunter2", "cookie", "a=b");
        byte[] data = "[{\"id\": \"1\", \"type\": \"a.b\", \"email\": \"ada\"}]".getBytes(StandardCharsets.UTF_8);

        assertThat(waybill.intake("web")
                        .accept(List.of(
                                IncomingMessage.of(Map.of(), request, "application/json", data),
                                IncomingMessage.of(
                                        Map.of("id", "7"), Map.of(), "application/cloudevents-batch+json", data))))
                .containsExactly(Intake.Outcome.SET_ASIDE, Intake.Outcome.SET_ASIDE);

        long first = waybill.operations().setAside(0, 1).get(0).id();
        assertThat(waybill.operations().setAsideMessage(first).orElseThrow().headers())
                .containsOnlyKeys("Host");
    }

    @Test
    void whatCannotBeReadIsKeptAsItCameWithItsReason() {
        Waybill waybill = start(node().inbox(Inbox.named("in")).listener(applying("l")));
        Map<IncomingMessage, String> reasons = new LinkedHashMap<>();
        reasons.put(IncomingMessage.of(Map.of(), Map.of("a\0", "\uD800é"), null, new byte[] {0, -1}), "has no id");
        reasons.put(IncomingMessage.unreadable("bad frame", Map.of("h", "v"), new byte[0]), "bad frame");
        reasons.put(Messages.of("x".repeat(256)), "more than 255 bytes");
        reasons.put(Messages.of("nul\0"), "NUL");
        reasons.put(Messages.of("m", "partitionkey", "\uD800"), "surrogate");
        reasons.put(Messages.of("m", "type", "two words"), "malformed");
        reasons.put(Messages.of("m", "keyversion", "1.5"), "not a whole number");
        reasons.put(Messages.of("m", "time", "yesterday"), "\"yesterday\"");
        reasons.put(Messages.of("m", "time", "+99999-01-01T00:00:00Z"), "out of range");
        reasons.put(with(Map.of(), "application/json", "{\"a\":".getBytes(UTF_8)), "is not JSON");
        reasons.put(with(Map.of(), "application/json", "[".repeat(9999).getBytes(UTF_8)), "200 deep");
        reasons.put(with(Map.of(), "text/\0", EMPTY_OBJECT), "content type");
        reasons.put(with(Map.of("h", "x".repeat(20_000)), "application/json", EMPTY_OBJECT), "headers take more");

        assertThat(waybill.intake("in").accept(List.copyOf(reasons.keySet()))).containsOnly(SET_ASIDE);
        assertThat(waybill.intake("in").accept(Messages.of("m"))).isEqualTo(STORED);

        awaitApplied("l", "m");
        Operations operations = waybill.operations();
        long after = 0;
        for (Map.Entry<IncomingMessage, String> expected : reasons.entrySet()) {
            SetAside kept = operations.setAside(after, 1).get(0);
            assertThat(kept.reason()).contains(expected.getValue());
            assertThat(kept.cut()).isFalse();
            assertThat(operations.setAsideMessage(kept.id()).orElseThrow())
                    .usingRecursiveComparison()
                    .isEqualTo(expected.getKey());
            after = kept.id();
        }
        assertThat(operations.setAside(after, 1)).isEmpty();
        assertThat(operations.status().setAside()).isEqualTo(Map.of("in", (long) reasons.size()));
    }

    @Test
    void aMessageIsTakenInOnceItsInboxCanReadIt() {
        Waybill before = start(node().inbox(Inbox.named("in")).listener(applying("l")));
        before.intake("in").accept(IncomingMessage.of(Map.of(), Map.of("no", "7"), null, EMPTY_OBJECT));
        long id = before.operations().setAside("in", 0, 10).get(0).id();
        assertThat(before.operations().status().health().problems())
                .singleElement()
                .asString()
                .contains("inbox in has 1 set aside");
        assertThatThrownBy(() -> before.operations().takeIn(id)).hasMessageContainingAll("stays set aside", "no id");
        assertThatThrownBy(() -> start(node().publishOnly()).operations().takeIn(id))
                .hasMessageContaining("no inbox named \"in\"");

        Operations mended = start(node().publishOnly()
                        .inbox(Inbox.named("in").id(Field.header("no")).type(Field.constant(TYPE))))
                .operations();

        assertThat(mended.as("ada").takeIn(id)).hasValue(STORED);
        assertThat(mended.takeIn(id)).isEmpty();
        awaitApplied("l", "7");
        assertThat(mended.status().health().problems()).isEmpty();
        assertThat(mended.actions(Long.MAX_VALUE, 10))
                .extracting(action -> action.actor() + " " + action.action() + " " + action.subscription())
                .containsExactly("ada take in in");
    }

    @Test
    void anOversizedMessageIsKeptUpToABoundAndSaysIfItIsCut() {
        Waybill waybill = start(node().inbox(Inbox.named("in")).inbox(Inbox.named("other")));
        waybill.intake("in")
                .accept(List.of(
                        with(Map.of(), "image/png", new byte[(1 << 20) + 1]),
                        with(Map.of(), "image/png", new byte[5 << 20]),
                        with(Map.of("h", "x".repeat(100_000)), "image/png", new byte[1])));
        Operations roomier =
                start(node().maxPayloadBytes(6 << 20).inbox(Inbox.named("in"))).operations();

        List<SetAside> kept = roomier.setAside("in", 0, 10);
        assertThat(kept)
                .extracting(each -> each.bodyBytes() + " " + each.cut())
                .containsExactly("1048577 false", "5242880 true", "1 true");
        assertThat(roomier.setAside("other", 0, 10)).isEmpty();
        assertThat(roomier.takeIn(kept.get(0).id())).hasValue(STORED);
        long cut = kept.get(1).id();
        assertThat(roomier.setAsideMessage(cut).orElseThrow().body().length).isEqualTo(4 << 20);
        assertThatThrownBy(() -> roomier.takeIn(cut)).hasMessageContaining("too large to keep whole");

        assertThatThrownBy(() -> roomier.discard(cut, " ")).hasMessageContaining("reason is blank");
        assertThat(roomier.discard(cut, "sent again")).isTrue();
        assertThat(roomier.discard(cut, "sent again")).isFalse();
        assertThat(roomier.setAsideMessage(cut)).isEmpty();
        assertThat(roomier.actions(Long.MAX_VALUE, 10))
                .extracting(action -> action.action() + " " + action.reason())
                .containsExactly("discard sent again", "take in ");
    }

    private static IncomingMessage with(Map<String, String> headers, String contentType, byte[] body) {
        return IncomingMessage.of(Messages.attributes("m"), headers, contentType, body);
    }
}
