package dev.waybill.cli.sealing;

import dev.waybill.cli.CommandFailure;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;

/** The commands on a keyring. */
@Command(
        name = "keys",
        description = "Makes, rotates and checks the keyring that seals personal data.",
        synopsisSubcommandLabel = "COMMAND",
        subcommands = {
            CreateKeys.class,
            AddKey.class,
            PromoteKey.class,
            ListKeys.class,
            RewrapKeys.class,
            RetireKey.class,
            VerifyKeys.class,
            ErasedKeys.class
        },
        footer = {
            "%nTo rotate:",
            "  waybill keys add --keyring keyring.json          # then deploy it everywhere",
            "  waybill keys promote ID --keyring keyring.json   # then deploy it again",
            "  waybill keys rewrap --keyring keyring.json       # if there are subjects",
            "  waybill keys retire OLD --keyring keyring.json   # once its events are pruned"
        })
public final class KeysCommand implements Callable<Integer> {

    @Override
    public Integer call() {
        throw CommandFailure.usage("Name a command. `waybill keys --help` lists them.");
    }
}
