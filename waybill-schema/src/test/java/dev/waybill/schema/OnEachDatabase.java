package dev.waybill.schema;

import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

@ParameterizedClass
@ValueSource(strings = {"postgresql", "mysql", "mariadb"})
abstract class OnEachDatabase extends Nodes {

    @Parameter
    String engine;

    @Override
    String engine() {
        return engine;
    }
}
