package dev.waybill.bench.contenders;

import java.util.HashMap;
import java.util.Map;
import org.springframework.boot.Banner;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.context.annotation.ImportCandidates;
import org.springframework.context.ApplicationContextInitializer;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.support.GenericApplicationContext;

/** A Spring Boot application around one peer. */
@EnableAutoConfiguration
class SpringApp {

    /** @param rival the package of the other peer on the class path, which must not configure itself */
    static ConfigurableApplicationContext start(
            Kit kit,
            String rival,
            Map<String, Object> properties,
            ApplicationContextInitializer<GenericApplicationContext> beans) {
        Map<String, Object> all = new HashMap<>(properties);
        all.put(
                "spring.autoconfigure.exclude",
                String.join(
                        ",",
                        ImportCandidates.load(AutoConfiguration.class, SpringApp.class.getClassLoader())
                                .getCandidates()
                                .stream()
                                .filter(name -> name.startsWith(rival))
                                .toList()));
        ApplicationContextInitializer<GenericApplicationContext> pool =
                context -> context.getBeanFactory().registerSingleton("dataSource", kit.pool());
        return new SpringApplicationBuilder(SpringApp.class)
                .bannerMode(Banner.Mode.OFF)
                .registerShutdownHook(false)
                .properties(all)
                .initializers(pool, beans)
                .run();
    }
}
