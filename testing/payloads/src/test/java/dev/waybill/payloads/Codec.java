package dev.waybill.payloads;

import dev.waybill.jackson.JacksonCodec;
import dev.waybill.spi.PayloadCodec;
import dev.waybill.spring.internal.jackson3.Jackson3Codec;
import java.util.Map;
import org.springframework.beans.factory.support.StaticListableBeanFactory;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.module.kotlin.KotlinModule;

/** The two codecs that must agree: the default, and the starter's for Jackson 3. */
enum Codec {
    JACKSON_2,
    JACKSON_3;

    private static final PayloadCodec TWO = JacksonCodec.standard();
    private static final PayloadCodec THREE = Jackson3Codec.find(new StaticListableBeanFactory(Map.of(
                    "mapper",
                    JsonMapper.builder()
                            .addModule(new KotlinModule.Builder().build())
                            .disable(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
                            .build())))
            .orElseThrow();

    PayloadCodec get() {
        return this == JACKSON_2 ? TWO : THREE;
    }
}
