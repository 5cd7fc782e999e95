package dev.waybill.cli.endpoints;

import dev.waybill.Endpoints;
import dev.waybill.Operations;
import dev.waybill.cli.ExitStatus;
import dev.waybill.cli.RiskyCommand;
import dev.waybill.cli.TakesTenant;
import dev.waybill.cli.When;
import dev.waybill.cli.output.Words;
import java.time.Instant;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands that send an endpoint something. */
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class SendingCommands {

    private SendingCommands() {}

    @Command(
            name = "test",
            description = "Sends an endpoint a test event.",
            footer = {"%nExample:", "  waybill endpoints test ep_1f0c9a7e5b3d2468"})
    static final class Test extends EndpointChanges.OnOne {

        @Override
        protected int change(Operations operations) {
            String event = operations.endpoints().sendTest(id);
            out.answer(Map.of("id", id, "event", event), "Published the test event " + event + ".");
            suggest("See the answer", "endpoints deliveries " + id);
            return ExitStatus.DONE;
        }
    }

    @Command(
            name = "resend",
            description = "Sends one delivery again.",
            footer = {"%nExample:", "  waybill endpoints resend ep_1f0c9a7e5b3d2468 4711"})
    static final class Resend extends EndpointChanges.OnOne {

        @Parameters(index = "1", paramLabel = "DELIVERY", description = "Its number.")
        private long delivery;

        @Override
        protected int change(Operations operations) {
            operations.endpoints().resend(id, delivery);
            return done("The delivery " + delivery + " is queued.");
        }
    }

    @Command(
            name = "recover",
            description = "Enables an endpoint, and sends again what is FAILED since a time.",
            footer = {"%n" + When.FORMS, "%nExample:", "  waybill endpoints recover ep_1f0c9a7e5b3d2468 --since 4d"})
    static final class Recover extends RiskyCommand implements TakesTenant {

        @Parameters(paramLabel = "ID", description = "The endpoint.")
        private String id;

        @Option(names = "--since", required = true, paramLabel = "TIME", description = "From when.")
        private When since;

        @Option(names = "--delivered-too", description = "Also send again what the endpoint has accepted.")
        private boolean deliveredToo;

        @Override
        protected boolean expectsKnownTenant() {
            return false;
        }

        @Override
        protected int change(Operations operations) {
            Instant from = since.at(operations.now());
            String plan = "This will enable "
                    + EndpointsCommand.find(operations, id).url() + " and send it "
                    + (deliveredToo ? "every event" : "each event that is FAILED") + " since " + Words.time(from)
                    + " again.";
            if (!agreed(plan, Map.of("id", id))) {
                return ExitStatus.DONE;
            }
            Endpoints endpoints = operations.endpoints();
            Endpoints.Recovery recovery = deliveredToo ? endpoints.resendAll(id, from) : endpoints.recover(id, from);
            Instant pruned = recovery.prunedUntil();
            if (pruned != null) {
                out.note("Events up to " + Words.time(pruned) + " have been pruned, and cannot be sent.");
            }
            return done(
                    Map.of("id", id, "queued", recovery.deliveries(), "complete", pruned == null),
                    "Queued " + Words.count(recovery.deliveries(), "event") + ".");
        }
    }
}
