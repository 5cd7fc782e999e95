package dev.waybill.spring.testing;

import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.springframework.boot.autoconfigure.AutoConfigurationImportFilter;
import org.springframework.boot.autoconfigure.AutoConfigurationMetadata;
import org.springframework.context.EnvironmentAware;
import org.springframework.core.env.Environment;

/** Leaves out the features that the property {@code app.features} does not list. */
final class FeatureFilter implements AutoConfigurationImportFilter, EnvironmentAware {

    private final Set<Feature> unwanted = EnumSet.allOf(Feature.class);

    @Override
    public void setEnvironment(Environment environment) {
        unwanted.removeAll(List.of(environment.getProperty("app.features", Feature[].class, new Feature[0])));
    }

    @Override
    public boolean[] match(String[] names, AutoConfigurationMetadata metadata) {
        boolean[] wanted = new boolean[names.length];
        for (int i = 0; i < names.length; i++) {
            String name = names[i];
            wanted[i] = name != null && unwanted.stream().noneMatch(feature -> feature.owns(name));
        }
        return wanted;
    }
}
