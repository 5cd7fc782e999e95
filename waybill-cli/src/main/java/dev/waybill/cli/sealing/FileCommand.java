package dev.waybill.cli.sealing;

import dev.waybill.cli.CommandFailure;
import dev.waybill.cli.ExitStatus;
import dev.waybill.cli.output.Output;
import java.util.concurrent.Callable;
import picocli.CommandLine.Mixin;

/** A command that needs the keyring and no database. */
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
abstract class FileCommand implements Callable<Integer> {

    @Mixin
    KeyringOption keyring;

    @Mixin
    Output out;

    abstract void run();

    @Override
    public final Integer call() {
        try {
            run();
            return ExitStatus.DONE;
        } catch (IllegalArgumentException e) {
            throw CommandFailure.usage(String.valueOf(e.getMessage()));
        }
    }
}
