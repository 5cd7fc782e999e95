package dev.waybill.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.waybill.Failures;
import dev.waybill.IncomingMessage;
import dev.waybill.PermanentFailure;
import dev.waybill.Waybill;
import dev.waybill.testing.PostgresServer;
import dev.waybill.testing.TestDatabase;
import dev.waybill.testing.Wait;
import java.net.URLEncoder;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class TenantPagesTest {

    private static final String ACME = "<i>acme & co";
    private static final String ESCAPED = "&lt;i&gt;acme &amp; co";
    private static final String FILTER = "tenant=" + URLEncoder.encode(ACME, UTF_8);
    private static final Pattern LINK = Pattern.compile("<a [^>]*href=\"([^\"#]+)\"[^>]*>(?!Show all tenants)");
    private static final Pattern FORM = Pattern.compile("(?s)<form ([^>]*)>.*?</form>");

    @AutoClose
    private final Shop shop = new Shop(PostgresServer.shared());

    private Dashboard dashboard = Dashboard.builder().build(shop.operations);

    @Test
    void noLinkOrFormLeavesTheTenant() {
        failInBothTenants();
        Set<String> seen = new HashSet<>();
        Deque<String> toSee = new ArrayDeque<>(
                List.of("?" + FILTER, "events?limit=1&" + FILTER, "replay?subscription=ledger&position=1&" + FILTER));
        while (!toSee.isEmpty()) {
            String target = toSee.pop().replace("&amp;", "&").replaceFirst("^\\./", "");
            if (seen.add(target)) {
                assertThat(target).containsOnlyOnce("tenant=").contains(FILTER);
                String page = page(target);
                assertThat(page).as(target).doesNotContain("beta", ACME);
                LINK.matcher(page).results().forEach(link -> toSee.add(link.group(1)));
                for (MatchResult form : FORM.matcher(page).results().toList()) {
                    boolean post = form.group(1).contains("method=\"post\"");
                    assertThat(form.group(post ? 1 : 0))
                            .as(target)
                            .contains(post ? FILTER : "name=\"tenant\" value=\"&lt;i");
                }
            }
        }
        assertThat(seen.stream().map(target -> target.replaceFirst("\\?.*", "")))
                .contains(
                        "subscription failed failed-events event payload key message take-in activity skip pause replay-from"
                                .split(" "));
        assertThat(Call.get("find?q=INV-7&" + FILTER).to(dashboard).header("Location"))
                .containsExactly("key?key=INV-7&" + FILTER);
        assertThat(Call.get("?tenant=%20x").to(dashboard).status()).isEqualTo(400);
    }

    @Test
    void tenantsAreShownApartAndChangedAlone() {
        failInBothTenants();
        assertThat(page("key?key=INV-7"))
                .containsSubsequence(
                        "Several tenants",
                        ESCAPED,
                        "is FAILED in ledger, and holds back 1 event",
                        "Timeline",
                        ">beta</a></h2>",
                        "is FAILED in ledger</h2>",
                        "Timeline");
        assertThat(page("failed-events?subscription=ledger")).contains(ESCAPED, ">beta<");
        assertThat(page("pause?all=true&tenant=betta")).contains("The log has no event of this tenant.");
        assertThat(page("pause?all=true&tenant=beta")).doesNotContain("The log has no event");
        assertThat(page("set-aside")).contains(ESCAPED, ">beta<");
        assertThat(Call.post("api/retry", "{'id':'bad'}").to(dashboard).text()).contains("Several tenants");
        assertThat(Call.post("api/retry", "{'all':true,'tenant':''}")
                        .to(dashboard)
                        .status())
                .isEqualTo(400);
        assertThat(api(Call.get("api/retry?all=true&tenant=beta"))
                        .path("question")
                        .asText())
                .isEqualTo("Retry 1 FAILED event for the tenant beta?");

        shop.mend();
        api(Call.post("api/retry", "{'all':true,'tenant':'beta'}"));
        Wait.until(() -> shop.posted().equals(List.of("bad")));
        api(Call.post("api/skip", "{'all':true,'reason':'by hand','tenant':'" + ACME + "'}"));
        Wait.until(() -> shop.posted().equals(List.of("bad", "next")));
        api(Call.post(
                "api/replay",
                "{'subscription':'ledger','position':1,'rebuild':true,'confirm':'ledger','tenant':'beta'}"));
        Wait.until(() -> shop.posted().equals(List.of("bad", "bad", "next")));

        shop.operations.pauseAll();
        assertThat(api(Call.post("api/pause", "{'all':true,'tenant':'beta'}"))
                        .path("count")
                        .asInt())
                .isOne();
        assertThat(page("resume?all=true&tenant=beta")).contains("for the tenant beta?", "stays paused as a whole");
        api(Call.post("api/resume", "{'all':true}"));
        shop.publish(Shop.paid("held", "B").withTenant("beta"));
        assertThat(page("")).containsSubsequence("<h2>Tenants", ">beta</a>", "\"Paused in\">ledger<");
        assertThat(page("event?id=held")).contains("ledger is paused for the tenant beta.");
        api(Call.post("api/resume", "{'all':true,'tenant':'beta'}"));
        Wait.until(() -> shop.posted().contains("held"));
    }

    @Test
    void aTenantsOwnDatabaseIsReachedThroughItsNode() {
        try (TestDatabase own = PostgresServer.shared().newDatabase();
                Waybill node = Waybill.builder(shop.database.pool(4))
                        .tenantDatabase("solo", own.pool(4))
                        .listener("audit", "audit.*", (event, tx) -> {
                            throw new PermanentFailure("No auditor");
                        })
                        .start()) {
            dashboard = Dashboard.builder().build(node.operations());
            Wait.until(() -> own.number(
                                    "SELECT count(*) FROM information_schema.tables WHERE table_name = 'waybill_subscription'")
                            == 1
                    && own.number("SELECT count(*) FROM waybill_subscription") == 1);
            own.execute("SELECT waybill_publish('audit.due', NULL, '{}', tenant => 'solo')");
            Wait.until(() -> own.number("SELECT count(*) FROM waybill_pending WHERE state = 'failed'") == 1);

            Wait.untilAsserted(
                    () -> assertThat(page("")).contains("<b>Tenant solo:</b> audit has 1 FAILED", "./?tenant=solo"));
            api(Call.post("api/pause", "{'subscription':'audit','tenant':'solo'}"));
            assertThat(api(Call.get("api/resume?all=true&tenant=solo"))
                            .path("count")
                            .asInt())
                    .isOne();
            assertThat(api(Call.get("api/activity?tenant=solo")).findValuesAsText("action"))
                    .containsExactly("pause");
            assertThat(shop.record()).isEmpty();
        }
    }

    private void failInBothTenants() {
        for (String tenant : List.of(ACME, "beta")) {
            shop.publish(
                    Shop.paid("bad", "INV-7").withHeader("refuse", "No rate").withTenant(tenant));
            shop.waybill
                    .intake("partners")
                    .accept(IncomingMessage.of(
                            Map.of("tenantid", tenant, "partitionkey", "K"), Map.of(), null, new byte[0]));
        }
        shop.publish(Shop.paid("next", "INV-7").withTenant(ACME));
        Wait.until(() -> shop.operations.failed(Failures.all()).size() == 2
                && shop.operations.status().subscriptions().get(0).waiting() == 1);
    }

    private String page(String target) {
        Call.Answer answer = Call.get(target).to(dashboard);
        assertThat(answer.status()).as("%s: %s", target, answer.text()).isEqualTo(200);
        return answer.text();
    }

    private JsonNode api(Call call) {
        Call.Answer answer = call.to(dashboard);
        assertThat(answer.status()).as(answer.text()).isEqualTo(200);
        return answer.json();
    }
}
