package dev.waybill.postgres;

import dev.waybill.contract.Engine;
import dev.waybill.contract.Rig;

/** For what only PostgreSQL does. */
abstract class PostgresRig extends Rig {

    @Override
    protected final Engine engine() {
        return Engine.POSTGRESQL;
    }
}
