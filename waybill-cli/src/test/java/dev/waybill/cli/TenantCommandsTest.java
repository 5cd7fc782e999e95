package dev.waybill.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Failures;
import dev.waybill.IncomingMessage;
import dev.waybill.NewEvent;
import dev.waybill.testing.PostgresServer;
import dev.waybill.testing.Wait;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class TenantCommandsTest {

    private static final String ODD = "-o'neil & co";

    @AutoClose
    private final Shop shop = new Shop(PostgresServer.shared());

    @Test
    void failuresAreShownAndSettledForOneTenant() throws IOException {
        shop.publish("plain", "INV-7", "Fine");
        assertThat(shop.run("events list").out() + shop.run("status").out())
                .contains("plain")
                .doesNotContain("TENANT");
        NewEvent bad = NewEvent.bytes("invoice.paid", "text/plain", "No account".getBytes(UTF_8))
                .withId("bad")
                .withKey("INV-7");
        shop.publish(bad.withTenant("acme"));
        shop.publish(bad.withTenant(ODD));
        shop.publish(bad.withId("next").withTenant("acme"));

        assertThat(shop.run("status").out())
                .containsPattern("TENANT +BACKLOG +FAILED\\s+acme +1 +1\\s+" + ODD + " +0 +1");
        assertThat(shop.run("status --tenant acme").out())
                .contains("1 FAILED event", "failed list --subscription ledger --tenant acme")
                .doesNotContain(ODD);
        assertThat(shop.run("events list").out())
                .containsPattern("TIME +TENANT +TYPE")
                .containsPattern("Z +acme +invoice");
        assertThat(shop.json("events list --tenant", "").findValuesAsText("id")).containsExactly("plain");
        assertThat(shop.json("events tail --limit 1 --tenant acme -n 1")
                        .path("id")
                        .asText())
                .isEqualTo("next");
        assertThat(shop.run("trace INV-7").out())
                .contains(
                        "tenant acme, key INV-7 version 2",
                        "failed show --tenant acme bad",
                        "failed show --tenant='-o'\\''neil & co' bad");
        assertThat(shop.run("failed show bad", "--tenant=" + ODD).out())
                .containsPattern("Tenant +" + ODD)
                .doesNotContain("acme");
        shop.run("events show bad").assertRefused(2, "for the tenant acme");
        shop.run("status --tenant", "a\u001bb").assertRefused(2, "malformed");

        String group =
                shop.json("failed list --tenant acme").at("/groups/0/group").asText();
        assertThat(shop.run("failed list --tenant acme").out())
                .contains("retry --group " + group + " --limit 1 --tenant acme");
        shop.run("failed skip --reason x --yes --group " + group).assertRefused(1, "the same --tenant");
        shop.run("failed skip --reason x --yes bad").assertRefused(2, "Several tenants");
        shop.run("failed retry --all").assertRefused(2, "this is for every tenant");
        shop.run("failed retry --all --tenant acme")
                .assertRefused(
                        2,
                        "1 FAILED event in ledger. Their errors are such as [PermanentFailure: No account]."
                                + " This is only for the tenant acme.");
        assertThat(shop.run("failed skip --reason x --yes --tenant acme --group " + group)
                        .out())
                .contains("status --watch --tenant acme");
        shop.awaitPosted("plain", "next");
        assertThat(shop.node.operations().failed(Failures.all()))
                .extracting(each -> each.event().tenant())
                .containsExactly(ODD);
    }

    @Test
    void aTenantIsPausedReplayedAndRemovedAlone() throws IOException {
        publish("a1", "acme");
        publish("b1", "beta");
        shop.awaitPosted("a1", "b1");
        assertThat(shop.run("subscriptions pause ledger --tenant acne").err())
                .contains("The log has no event of the tenant acne.");
        shop.run("subscriptions resume ledger --tenant acne");
        assertThat(shop.run("erase --key k --tenant acne").err()).contains("no event of the tenant acne");
        assertThat(shop.run("erase --key k --tenant acme").err()).isEmpty();
        assertThat(shop.run("replay -s ledger --from-position 1 --dry-run --tenant beta")
                        .out())
                .contains("no event will run");
        assertThat(shop.run("replay -s ledger --from-position 1 --rebuild --yes --tenant beta")
                        .out())
                .contains("ledger will run 1 event for the tenant beta.");
        shop.awaitPosted("a1", "b1", "b1");

        shop.run("tenants remove acme --reason Left --yes")
                .assertRefused(1, "waybill subscriptions pause --all --tenant acme");
        // A pause of the whole subscription is not the tenant's, and lifting it leaves the tenant's in place.
        shop.run("subscriptions pause --all");
        assertThat(shop.run("subscriptions pause --all --tenant acme").out())
                .contains("Paused ledger for the tenant acme");
        assertThat(shop.run("subscriptions resume ledger --tenant beta").out()).contains("still paused as a whole");
        assertThat(shop.run("subscriptions resume --all").out()).contains("still paused for acme");
        publish("a2", "acme");
        publish("b2", "beta");
        shop.awaitPosted("a1", "b1", "b1", "b2");
        assertThat(shop.run("status").out()).contains("The tenant acme is paused in ledger.");
        assertThat(shop.run("trace a2").out()).contains("paused for the tenant acme");
        assertThat(shop.run("doctor").out()).contains("subscriptions resume ledger --tenant acme");

        shop.run("tenants remove acme --reason Left").assertRefused(2, "Its backlog of 1 and");
        assertThat(shop.answering("y\n", "tenants remove acme --reason Left").out())
                .contains("removed: 2.");
        assertThat(shop.json("events list").findValuesAsText("id")).containsExactly("b2", "b1");
        shop.run("events show --position 1").assertRefused(1, "no event at position 1");
        assertThat(shop.run("actions").out()).contains("remove tenant", "Left");
        Wait.untilAsserted(() -> assertThat(shop.json("doctor").findParents("check"))
                .filteredOn(finding -> finding.path("check").asText().matches("consistency|delivery|retention"))
                .extracting(finding -> finding.path("level").asText())
                .containsExactly("OK", "OK", "OK"));
    }

    @Test
    void aMessageIsTakenInForItsTenantOnlyWhenThatIsTrusted() throws IOException {
        for (String tenant : List.of("acme", "beta", "gamma")) {
            Map<String, String> attributes = Map.of("id", "m", "tenantid", tenant);
            shop.node.intake("orders").accept(IncomingMessage.of(attributes, Map.of(), null, "{}".getBytes(UTF_8)));
        }
        assertThat(shop.run("set-aside list --tenant acme").out())
                .containsPattern("orders +acme ")
                .contains("set-aside show 1 --tenant acme")
                .doesNotContain("beta");
        shop.run("set-aside discard 2 --reason x --yes --tenant acme").assertRefused(1, "has the id 2");

        String takeIn = "set-aside take-in --inbox orders --read type=constant:invoice.paid --yes --tenant ";
        shop.run(takeIn + "acme").assertRefused(2, "--trust-tenant");
        shop.run(takeIn + "acme --trust-tenant");
        shop.run(takeIn + "beta --no-trust-tenant");
        shop.awaitPosted("m", "m");
        assertThat(shop.json("events list --oldest-first").findValuesAsText("tenant"))
                .containsExactly("acme", "beta");
        assertThat(shop.json("events list --oldest-first").findValuesAsText("tenantTrusted"))
                .containsExactly("true", "false");
        assertThat(shop.run("events show m --tenant beta").out())
                .containsPattern("Tenant +beta \\(named by its sender");
        assertThat(shop.run("trace m").out()).contains("tenant acme, ", "tenant beta (named by its sender");
        assertThat(shop.json("set-aside list").findValuesAsText("tenant")).containsExactly("gamma");
    }

    private void publish(String id, String tenant) {
        assertThat(shop.run("publish invoice.paid {} --id " + id + " --tenant " + tenant)
                        .out())
                .contains("trace --tenant " + tenant + " " + id);
    }
}
