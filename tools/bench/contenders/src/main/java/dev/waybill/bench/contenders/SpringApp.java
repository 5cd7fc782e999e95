package dev.waybill.bench.contenders;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.boot.Banner;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.context.annotation.ImportCandidates;
import org.springframework.context.ApplicationContextInitializer;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.support.GenericApplicationContext;

/** A Spring Boot application around one contender. */
@EnableAutoConfiguration
class SpringApp {

    /** What shares the class path, and may configure itself only where it is wanted. Narrower packages come first. */
    enum Part {
        HIBERNATE("org.springframework.boot.hibernate"),
        WAYBILL("dev.waybill"),
        NAMASTACK("io.namastack"),
        MODULITH_JDBC("org.springframework.modulith.events.jdbc"),
        MODULITH_JPA("org.springframework.modulith.events.jpa"),
        MODULITH("org.springframework.modulith");

        private final String prefix;

        Part(String prefix) {
            this.prefix = prefix;
        }
    }

    static ConfigurableApplicationContext start(
            Kit kit,
            Set<Part> wanted,
            Map<String, Object> properties,
            ApplicationContextInitializer<GenericApplicationContext> beans) {
        Map<String, Object> all = new HashMap<>(properties);
        all.put("logging.level.root", "error");
        all.put(
                "spring.autoconfigure.exclude",
                ImportCandidates.load(AutoConfiguration.class, SpringApp.class.getClassLoader())
                        .getCandidates()
                        .stream()
                        .filter(name -> !isWanted(name, wanted))
                        .collect(Collectors.joining(",")));
        ApplicationContextInitializer<GenericApplicationContext> pool =
                context -> context.getBeanFactory().registerSingleton("dataSource", kit.pool());
        return new SpringApplicationBuilder(SpringApp.class)
                .bannerMode(Banner.Mode.OFF)
                .registerShutdownHook(false)
                .properties(all)
                .initializers(pool, beans)
                .run();
    }

    private static boolean isWanted(String configuration, Set<Part> wanted) {
        return Stream.of(Part.values())
                .filter(part -> configuration.startsWith(part.prefix))
                .findFirst()
                .map(wanted::contains)
                .orElse(true);
    }
}
