package dev.waybill.cli;

import dev.waybill.cli.output.Confirmation;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** A command that destroys or repeats work, and so says how much and asks first. */
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
public abstract class RiskyCommand extends ChangeCommand {

    @Option(names = "--dry-run", order = 70, description = "Change nothing, and say what would happen.")
    private boolean dryRun;

    @Mixin
    private Confirmation confirmation;

    /**
     * Whether to go ahead. In a dry run it gives the answer itself.
     *
     * @param expected the JSON that the real run is expected to give
     */
    protected final boolean agreed(String plan, Map<String, ?> expected) {
        if (dryRun) {
            done(expected, plan + tenant.reach() + " This was a dry run, and changed nothing.");
        } else {
            confirmation.require(plan + tenant.reach() + " The database is " + database.required() + ".");
        }
        return !dryRun;
    }

    /** Gives the answer, and returns the exit status. */
    protected final int done(Map<String, ?> result, String sentence) {
        Map<String, @Nullable Object> fields = new HashMap<>(result);
        fields.put("dryRun", dryRun);
        out.answer(fields, sentence);
        return ExitStatus.DONE;
    }
}
