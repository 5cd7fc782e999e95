package dev.waybill.testkit;

import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

@ParameterizedClass
@EnumSource(Engine.class)
abstract class OnEachDatabase extends Rig {

    @Parameter
    Engine engine;

    @Override
    Engine engine() {
        return engine;
    }
}
