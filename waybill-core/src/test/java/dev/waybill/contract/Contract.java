package dev.waybill.contract;

import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** The suite that every store passes. Each test of a subclass runs once for each {@link Engine}. */
@ParameterizedClass
@MethodSource("dev.waybill.contract.Engine#chosen")
abstract class Contract extends Rig {

    @Parameter
    Engine engine;

    @Override
    protected Engine engine() {
        return engine;
    }
}
