package dev.waybill.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.ExternalListener;
import dev.waybill.Failures;
import dev.waybill.NewEvent;
import dev.waybill.Operations;
import dev.waybill.Waybill;
import dev.waybill.testing.PostgresServer;
import dev.waybill.testing.Wait;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** What the pages say where a wrong word would mislead someone on call. */
class OnCallPagesTest {

    @AutoClose
    private final Shop shop = new Shop(PostgresServer.shared());

    private Dashboard dashboard = Dashboard.builder().build(shop.operations);

    @Test
    void theSearchBoxShowsAllThatATextCanMean() {
        shop.fail(Shop.paid("payment", "4712"), "No rate");
        shop.publish(NewEvent.json("heartbeat", "{}").withId("4712"));
        shop.publish(NewEvent.json("heartbeat", "{}").withId("same").withKey("same"));
        long message = shop.setAside(Map.of(), "?");
        shop.waybill.inTransaction(tx -> tx.publish(Shop.paid("off", "A").scheduledAfter(Duration.ofDays(1))));
        shop.waybill.inTransaction(tx -> tx.cancel("off"));

        assertThat(page("find?q=4712", 200)).contains("key?key=4712", "event?position=2", "FAILED in ledger");
        assertThat(leadsTo("find?q=heartbeat")).isEqualTo("events?type=heartbeat");
        assertThat(leadsTo("find?q=same")).isEqualTo("key?key=same");
        assertThat(leadsTo("find?q=partners")).isEqualTo("set-aside?inbox=partners");
        assertThat(leadsTo("find?q=" + message)).isEqualTo("message?id=" + message);
        assertThat(leadsTo("find?q=off")).isEqualTo("event?id=off");
        assertThat(page("event?id=off", 404)).contains("was cancelled at").doesNotContain("did not commit");
        assertThat(page("find?q=unheard-of", 404))
                .contains("did not commit", "only by its id", "set aside")
                .doesNotContain("was cancelled");
    }

    @Test
    void whatNoNodeHasSeenIsABacklogAndWhatIsPrunedIsSaidToBe() {
        shop.publish(Shop.paid("old", "A"));
        Wait.until(() -> shop.database.number("SELECT min(position) FROM waybill_cursor") == 1);
        shop.waybill.close();
        Operations tool = Operations.open(shop.database.pool(2));
        dashboard = Dashboard.builder().build(tool);
        tool.setRetention(Duration.ZERO, Duration.ofDays(1));
        tool.prune();
        shop.database.execute("SELECT waybill_publish('invoice.paid', 'A', '{}', id => 'by-sql')");

        assertThat(page("subscription?name=ledger", 200)).contains("by-sql").doesNotContain("Caught up");
        assertThat(page("key?key=A", 200))
                .contains("still in the outbox", "pruned")
                .doesNotContain("Nothing holds these back");
        assertThat(page("events?since=2020-01-01", 200)).contains("have been pruned");
        assertThat(page("events?since=2999-01-01", 200)).doesNotContain("have been pruned");
    }

    @Test
    void aQuestionSaysWhatWillHappenAndWhatIsInTheWay() {
        Waybill.builder(shop.database.pool(2))
                .publishOnly()
                .listener(ExternalListener.named("mail").on("mail.*", byte[].class, event -> {}))
                .start()
                .close();
        shop.publish(Shop.paid("fine", "A"));
        shop.publish(NewEvent.json("other", "{}").withId("other"));
        shop.fail(Shop.paid("by-hand", "B"), "Account 1010 is closed");
        assertThat(page("skip?all=true", 200)).contains("Account 1010 is closed");
        shop.operations.skip(Failures.all(), "posted by hand");
        shop.fail(Shop.paid("bad", "C"), "No rate");
        shop.operations.pause("ledger");

        assertThat(page("replay?subscription=ledger&position=1&rebuild=true", 200))
                .contains("3 events will run", "1 event that was skipped", "1 FAILED event", "ledger is paused");
        assertThat(page("replay?subscription=ledger&position=1", 200)).contains("There is nothing to replay");
        assertThat(page("replay?subscription=mail&position=1&rebuild=true", 200))
                .contains("Pause mail before a rebuild");
        assertThat(page("retry?all=true", 200)).contains("ledger is paused");
        assertThat(Call.post("api/pause", "{'subscription':'ledger'}")
                        .to(dashboard)
                        .text())
                .contains("Nothing was changed");

        long message = shop.setAside(Map.of(), "?");
        assertThat(page("message?id=" + message, 200)).contains("take-in?id=");
        dashboard = Dashboard.builder().build(Operations.open(shop.database.pool(1)));
        assertThat(page("message?id=" + message, 200))
                .contains("waybill set-aside take-in")
                .doesNotContain("take-in?id=", "kept sealed");
        shop.database.execute(
                "UPDATE waybill_set_aside SET envelope = replace(envelope, '{', '{\"sealed\":\"body\",')");
        for (String place : List.of("message", "discard")) {
            assertThat(page(place + "?id=" + message, 200)).contains("kept sealed", "--open --keyring");
        }
    }

    @Test
    void theTotalOfFailuresIsNotThatOfThePage() {
        shop.fail(Shop.paid("a", "A"), "No rate");
        shop.database.execute("""
                INSERT INTO waybill_pending (position, subscription_id, bucket, type, state, attempts, error, failed_at)
                SELECT 1 + n, subscription_id, 0, type, 'failed', 1, 'No ' || chr(97 + n % 26) || chr(97 + n / 26), now()
                FROM waybill_pending, generate_series(1, 249) n""");

        assertThat(page("failed", 200)).contains("250 events with more than 200 errors");
    }

    @Test
    void aMistakeComesBackInItsForm() {
        assertThat(page("events?type=invoice*&key=K7", 400)).contains("is malformed", "value=\"invoice*\"", "\"K7\"");
        assertThat(page("events?since=yesterday", 400)).contains("must be a time", "value=\"yesterday\"");
        assertThat(page("failed?type=a..b&error=rate", 400))
                .contains("is malformed", "value=\"rate\"")
                .doesNotContain("No FAILED event matches");
        assertThat(page("replay?subscription=ledger&position=12x&rebuild=true", 400))
                .contains("whole number", "value=\"12x\"", "value=\"true\" checked");
    }

    @Test
    void aLinkSurvivesSigningIn() {
        dashboard = Dashboard.builder().password("correct horse battery").build(shop.operations);

        for (String link : List.of("key?key=A", "payload?position=1", "message-body?id=1")) {
            assertThat(page(link, 401)).contains("action=\"./" + link + "\"");
        }
    }

    private String leadsTo(String target) {
        return String.join(" ", Call.get(target).to(dashboard).header("Location"));
    }

    private String page(String target, int status) {
        Call.Answer answer = Call.get(target).to(dashboard);
        assertThat(answer.status()).as("%s: %s", target, answer.text()).isEqualTo(status);
        return answer.text();
    }
}
