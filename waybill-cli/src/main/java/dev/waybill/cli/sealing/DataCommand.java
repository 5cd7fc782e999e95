package dev.waybill.cli.sealing;

import dev.waybill.Operations;
import dev.waybill.PersonalData;
import dev.waybill.cli.KeyStoreOption;
import dev.waybill.cli.OperatorCommand;
import picocli.CommandLine.Mixin;

/** A command on the personal data in a database. */
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
abstract class DataCommand extends OperatorCommand {

    @Mixin
    private KeyStoreOption keyStore;

    abstract int run(PersonalData data);

    @Override
    protected final int run(Operations operations) {
        return keyStore.with(PersonalData.open(pool, installation.schema(), installation.prefix()), this::run);
    }
}
