package dev.waybill.cli.sealing;

import dev.waybill.Operations;
import dev.waybill.PersonalData;
import dev.waybill.cli.OperatorCommand;

/** A command on the personal data in a database. */
abstract class DataCommand extends OperatorCommand {

    abstract int run(PersonalData data);

    @Override
    protected final int run(Operations operations) {
        return run(PersonalData.open(pool, installation.schema(), installation.prefix()));
    }
}
