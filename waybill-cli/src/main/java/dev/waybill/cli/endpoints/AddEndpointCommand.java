package dev.waybill.cli.endpoints;

import dev.waybill.EndpointSettings;
import dev.waybill.Endpoints;
import dev.waybill.Operations;
import dev.waybill.cli.ChangeCommand;
import dev.waybill.cli.ExitStatus;
import dev.waybill.cli.TakesTenant;
import dev.waybill.cli.output.Escape;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "add",
        description =
                "Adds an endpoint, and prints its secret once. It gets the events that are published from now on.",
        footer = {
            "%nExample:",
            "  waybill endpoints add --subscription customers --tenant acme \\",
            "      --to https://acme.example/hooks --types 'invoice.*'"
        })
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class AddEndpointCommand extends ChangeCommand implements TakesTenant {

    @Option(names = "--subscription", required = true, paramLabel = "NAME", description = "The relay that calls it.")
    private String subscription;

    @Option(names = "--to", required = true, paramLabel = "URL", description = "Where to post.")
    private String url;

    @Mixin
    private EndpointOptions options;

    @Override
    protected boolean expectsKnownTenant() {
        return false;
    }

    @Override
    protected int change(Operations operations) {
        Endpoints.Added added = EndpointOptions.withKeys(operations, options.keyring)
                .add(subscription, options.applyTo(EndpointSettings.to(url), database.environment()));
        String sentence = "Added the endpoint " + added.id() + tenant.phrase() + ".";
        if (options.givesSecret()) {
            out.answer(Map.of("id", added.id()), sentence);
        } else {
            out.answer(
                    Map.of("id", added.id(), "secret", added.secret()),
                    sentence + " Its secret, which is not shown again: " + added.secret());
        }
        if (operations.status().subscriptions().stream()
                .noneMatch(each -> each.name().equals(subscription))) {
            out.note("No subscription is named " + Escape.name(subscription)
                    + " yet. The endpoint gets nothing until a node runs it.");
        }
        return ExitStatus.DONE;
    }
}
