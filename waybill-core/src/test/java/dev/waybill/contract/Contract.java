package dev.waybill.contract;

import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** The suite that every store passes. Each test of a subclass runs once for each {@link Engine}. */
@ParameterizedClass
@EnumSource(Engine.class)
abstract class Contract extends Rig {

    @Parameter
    Engine engine;

    @Override
    protected Engine engine() {
        return engine;
    }
}
