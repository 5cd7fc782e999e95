package dev.waybill.cli.endpoints;

import dev.waybill.Endpoint;
import dev.waybill.EndpointSettings;
import dev.waybill.Operations;
import dev.waybill.cli.ChangeCommand;
import dev.waybill.cli.ExitStatus;
import dev.waybill.cli.ReasonOption;
import dev.waybill.cli.RiskyCommand;
import dev.waybill.cli.TakesTenant;
import dev.waybill.cli.output.Words;
import dev.waybill.cli.sealing.KeyringOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands that change one endpoint. */
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class EndpointChanges {

    private EndpointChanges() {}

    /** A command that takes an endpoint's id. */
    abstract static class OnOne extends ChangeCommand implements TakesTenant {

        @Parameters(index = "0", paramLabel = "ID", description = "The endpoint.")
        String id;

        @Override
        protected final boolean expectsKnownTenant() {
            return false;
        }

        final int done(String sentence) {
            out.answer(Map.of("id", id), sentence);
            return ExitStatus.DONE;
        }
    }

    @Command(
            name = "change",
            description = "Changes what you give of an endpoint, and keeps the rest.",
            footer = {"%nExample:", "  waybill endpoints change ep_1f0c9a7e5b3d2468 --rate-limit 10/1s"})
    static final class Change extends OnOne {

        @Option(names = "--to", paramLabel = "URL", description = "Where to post.")
        private @Nullable String url;

        @Option(names = "--without-header", paramLabel = "NAME", description = "A header to remove.")
        private List<String> removed = new ArrayList<>();

        @Mixin
        private EndpointOptions options;

        @Override
        protected int change(Operations operations) {
            EndpointSettings settings = url == null ? EndpointSettings.sameUrl() : EndpointSettings.to(url);
            removed.forEach(settings::withoutHeader);
            EndpointOptions.withKeys(operations, options.keyring)
                    .change(id, options.applyTo(settings, database.environment()));
            return done("Saved the endpoint " + id + ".");
        }
    }

    @Command(
            name = "rotate-secret",
            description = "Gives an endpoint a new secret, and prints it once.",
            footer = {"%nExample:", "  waybill endpoints rotate-secret ep_1f0c9a7e5b3d2468 --overlap 2d"})
    static final class RotateSecret extends OnOne {

        @Option(
                names = "--overlap",
                paramLabel = "DURATION",
                description = "How long the old one signs too. The default is 1d.")
        private Duration overlap = Duration.ofDays(1);

        @Mixin
        private KeyringOption keyring;

        @Override
        protected int change(Operations operations) {
            String secret = EndpointOptions.withKeys(operations, keyring).rotateSecret(id, overlap);
            out.answer(Map.of("id", id, "secret", secret), "The new secret, which is not shown again: " + secret);
            return ExitStatus.DONE;
        }
    }

    @Command(
            name = "disable",
            description = "Stops calling an endpoint. Its deliveries are FAILED until it is enabled.",
            footer = {"%nExample:", "  waybill endpoints disable ep_1f0c9a7e5b3d2468 --reason 'Asked by the customer'"})
    static final class Disable extends OnOne {

        @Mixin
        private ReasonOption reason;

        @Override
        protected int change(Operations operations) {
            operations.endpoints().disable(id, reason.text());
            return done("The endpoint " + id + " is disabled.");
        }
    }

    @Command(
            name = "enable",
            description = "Sends an endpoint new events again. To send what it has missed too, use recover.",
            footer = {"%nExample:", "  waybill endpoints enable ep_1f0c9a7e5b3d2468"})
    static final class Enable extends OnOne {

        @Override
        protected int change(Operations operations) {
            if (EndpointsCommand.find(operations, id).disabledReason() == null) {
                return done("The endpoint " + id + " was already enabled.");
            }
            operations.endpoints().enable(id);
            return done("The endpoint " + id + " is enabled.");
        }
    }

    @Command(
            name = "remove",
            description = "Removes an endpoint with its secrets.",
            footer = {"%nExample:", "  waybill endpoints remove ep_1f0c9a7e5b3d2468"})
    static final class Remove extends RiskyCommand implements TakesTenant {

        @Parameters(paramLabel = "ID", description = "The endpoint.")
        private String id;

        @Override
        protected boolean expectsKnownTenant() {
            return false;
        }

        @Override
        protected int change(Operations operations) {
            Endpoint endpoint = EndpointsCommand.find(operations, id);
            Map<String, ?> result = Map.of("removed", id, "pending", endpoint.pending());
            String plan = "This will remove the endpoint " + endpoint.url() + " for good. It is still owed "
                    + Words.count(endpoint.pending(), "event") + ", which will never be sent.";
            if (!agreed(plan, result)) {
                return ExitStatus.DONE;
            }
            operations.endpoints().remove(id);
            return done(result, "Removed the endpoint " + id + ".");
        }
    }
}
