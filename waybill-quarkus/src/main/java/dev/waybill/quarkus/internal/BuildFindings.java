package dev.waybill.quarkus.internal;

import io.quarkus.runtime.RuntimeValue;
import io.quarkus.runtime.annotations.Recorder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * What the build has found out about the application.
 *
 * @param mocked whether one of the application's tests has {@code @InjectMock Waybill}
 */
public record BuildFindings(List<BeanMethod> listeners, boolean mocked) {

    /** Carries them from the build to the start. */
    @Recorder
    public static class Recording {

        public RuntimeValue<BuildFindings> of(Map<String, Class<?>> listenerBeans, boolean mocked) {
            List<BeanMethod> listeners = new ArrayList<>();
            listenerBeans.forEach((id, type) -> listeners.addAll(BeanMethod.allOf(id, type)));
            return new RuntimeValue<>(new BuildFindings(listeners, mocked));
        }
    }
}
