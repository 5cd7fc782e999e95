package dev.waybill.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.waybill.NewEvent;
import dev.waybill.Operations;
import dev.waybill.testing.PostgresServer;
import dev.waybill.testing.TcpProxy;
import dev.waybill.testing.Wait;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class ApiTest {
    @AutoClose
    private final Shop shop = new Shop(PostgresServer.shared());

    private final Dashboard dashboard = Dashboard.builder().build(shop.operations);

    @Test
    void showsWhatIsFailedAndRetriesExactlyWhatIsSelected() {
        long first = shop.fail(Shop.paid("a", "A"), "Account 1 is closed");
        shop.fail(Shop.paid("b", "B"), "Account 2 is closed");
        shop.fail(Shop.paid("c", "C"), "No rate");

        assertThat(get("status").path("healthy").asBoolean(true)).isFalse();
        assertThat(get("status").at("/status/subscriptions/0/failed").asInt()).isEqualTo(3);
        assertThat(get("status").at("/status/subscriptions/0/oldest").asText()).startsWith("PT");
        assertThat(get("status").at("/status/subscriptions/0/oldestSeconds").isNumber())
                .isTrue();
        assertThat(get("failed").findValuesAsText("count")).containsExactly("2", "1");
        JsonNode page = get("failed-events?subscription=ledger&limit=2");
        assertThat(page.findValuesAsText("id")).containsExactly("a", "b");
        assertThat(get("failed-events?subscription=ledger&after=" + page.path("next"))
                        .findValuesAsText("id"))
                .containsExactly("c");
        assertThat(get("retry?error=closed").path("count").asInt()).isEqualTo(2);

        shop.mend();
        assertThat(post("retry", "{'subscription':'ledger','position':[" + first + "]}")
                        .path("count")
                        .asInt())
                .isEqualTo(1);
        post("skip", "{'error':'No rate','reason':'posted by hand'}");

        Wait.until(() -> shop.posted().equals(List.of("a")));
        assertThat(shop.failedIds()).containsExactly("b");
        assertThat(shop.record()).containsExactly("ada retry", "ada skip posted by hand");
        assertThat(get("activity").findValuesAsText("action")).containsExactly("skip", "retry");
    }

    @Test
    void aMistakeNeverWidensAChange() {
        shop.fail(Shop.paid("a", "A"), "No rate");

        Map.of(
                        "{}", "Select the events",
                        "{'subscription':'ledger','eror':'x'}", "no parameter eror",
                        "{'subscription':'ledger','id':''}", "id is empty",
                        "{'subscription':'ledger','id':null}", "id is empty",
                        "{'subscription':'ledger','position':[]}", "position is empty",
                        "{'subscription':'ledger','position':'1x'}", "whole number",
                        "{'subscription':'ledger','since':'today'}", "must be a time",
                        "{'subscription':'leger'}", "There are: [ledger]",
                        "{'all':true", "not one JSON value",
                        "[]", "must be a JSON object")
                .forEach((body, explanation) -> assertRefused("retry", body, 400, explanation));
        assertRefused("skip", "{'all':true}", 400, "The reason is blank");
        assertRefused("retry", "{'subscription':'ledger','id':['a','b']}", 400, "id takes only one value");
        assertRefused("pause", "{}", 400, "Either name a subscription");
        assertThat(Call.get("retry?subscription=ledger&ticked=true")
                        .to(dashboard)
                        .text())
                .contains("No event is ticked");
        assertThat(shop.record()).isEmpty();
    }

    @Test
    void theDryRunsTimeLeavesOutWhatFailsAfterIt() {
        shop.fail(Shop.paid("a", "A"), "No rate");
        String before = get("skip?error=rate&before=2999-01-01").path("before").asText();
        shop.fail(Shop.paid("b", "B"), "No rate");

        post("skip", "{'error':'rate','reason':'by hand','before':'" + before + "'}");

        assertThat(shop.failedIds()).containsExactly("b");
    }

    @Test
    void aRebuildRepeatsEffectsOnlyWhenConfirmedByName() {
        shop.publish(Shop.paid("a", "A"));
        Wait.until(() -> shop.posted().size() == 1);
        String rebuild = "{'subscription':'ledger','position':1,'rebuild':true";

        assertRefused("replay", rebuild + "}", 400, "give the name ledger");
        assertThat(shop.record()).isEmpty();
        post("replay", rebuild + ",'confirm':'ledger'}");

        Wait.until(() -> shop.posted().equals(List.of("a", "a")));
    }

    @Test
    void searchesAndFindsTheBlockerOfALongQueue() {
        byte[] bytes = {0, -1, 'a', '\r', '\n'};
        shop.fail(Shop.paid("head", "A"), "No rate");
        List.of("b", "c", "d").forEach(id -> shop.publish(Shop.paid(id, "A")));
        shop.publish(NewEvent.bytes("scan.stored", "text/html", bytes).withId("scan"));

        assertThat(get("events?type=invoice.*&limit=2").findValuesAsText("id")).containsExactly("d", "c");
        assertThat(get("events?key=A&after=3").findValuesAsText("id")).containsExactly("b", "head");
        assertThat(get("events?since=2020-01-01&id=c").findValuesAsText("id")).containsExactly("c");
        assertThat(get("events?before=2020-01-01T10:00%2B01:00").path("events")).isEmpty();
        JsonNode blockers = get("key?key=A&limit=2").path("blockers");
        assertThat(blockers.findValuesAsText("id")).containsExactly("head");
        assertThat(blockers.at("/0/waiting").asInt()).isEqualTo(2);
        assertThat(get("event?id=b").at("/content/payload/text").asText()).contains("10.50");

        Call.Answer download = Call.get("api/payload?position=5").to(dashboard);
        assertThat(download.bytes()).isEqualTo(bytes);
        assertThat(download.header("Content-Type")).containsExactly("application/octet-stream");
    }

    @Test
    void anEventsCredentialsAreHidden() {
        shop.publish(Shop.paid("a", "A").withHeader("X-Api-Key", "hunter2").withHeader("region", "north"));

        Wait.untilAsserted(
                () -> assertThat(get("event?id=a").at("/content/headers").toString())
                        .contains("X-Api-Key", "north")
                        .doesNotContain("hunter2"));
    }

    @Test
    void messagesThatWereSetAsideAreShownAndDiscarded() {
        long id = shop.setAside(Map.of("Authorization", "Bearer hunter2", "X-Auth-Token", "hunter2"), "<p>");

        assertThat(get("set-aside").findValuesAsText("inbox")).containsExactly("partners");
        assertThat(get("message?id=" + id).toString()).contains("<p>").doesNotContain("hunter2");
        assertThat(Call.post("api/take-in", "{'id':" + id + "}").to(dashboard).status())
                .isEqualTo(409);
        assertThat(get("discard?id=" + id).path("question").asText()).isEqualTo("Discard message " + id + "?");
        post("discard", "{'id':" + id + ",'reason':'a test'}");

        assertThat(Call.get("api/message?id=" + id).to(dashboard).status()).isEqualTo(404);
        assertThat(shop.record()).containsExactly("ada discard a test");
    }

    @Test
    void anOutageIsAPageAndNotAnException() throws IOException {
        try (TcpProxy proxy = new TcpProxy(shop.database.server().port())) {
            Dashboard remote = Dashboard.builder().build(Operations.open(shop.database.pool(config -> {
                config.setJdbcUrl(shop.database.server().url(shop.database.name(), proxy.port()));
                config.setConnectionTimeout(1000);
                // The pool starts with a connection, so that opening does not race with the short timeout.
                config.setMinimumIdle(1);
                config.setInitializationFailTimeout(Wait.DEADLINE.toMillis());
            })));
            proxy.refuse();
            Call.Answer down = Call.get("").to(remote);
            assertThat(down.status()).isEqualTo(503);
            assertThat(down.text()).contains("The database did not answer").doesNotContain("All is well");

            proxy.restore();
            Wait.until(() -> Call.get("").to(remote).text().contains("All is well"));
        }
    }

    private JsonNode get(String target) {
        return accepted(Call.get("api/" + target));
    }

    private JsonNode post(String target, String body) {
        return accepted(Call.post("api/" + target, body).as("ada"));
    }

    private JsonNode accepted(Call call) {
        Call.Answer answer = call.to(dashboard);
        assertThat(answer.status()).as(answer.text()).isEqualTo(200);
        return answer.json();
    }

    private void assertRefused(String change, String body, int status, String explanation) {
        Call.Answer answer = Call.post("api/" + change, body).to(dashboard);
        assertThat(answer.json().path("error").asText()).as(body).contains(explanation);
        assertThat(answer.status()).isEqualTo(status);
    }
}
