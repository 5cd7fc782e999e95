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

    /** A size for a test of bulk. It is a fifth where bulk is slow to set up, unless WAYBILL_TEST_THOROUGH is true. */
    final int bulk(int size) {
        return engine == Engine.POSTGRESQL || Boolean.parseBoolean(System.getenv("WAYBILL_TEST_THOROUGH"))
                ? size
                : size / 5;
    }
}
