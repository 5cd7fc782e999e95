package dev.waybill.jta;

import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

@ParameterizedClass
@EnumSource(Engine.class)
abstract class OnEachEngine extends Rig {

    @Parameter
    Engine engine;

    @Override
    Engine engine() {
        return engine;
    }
}
