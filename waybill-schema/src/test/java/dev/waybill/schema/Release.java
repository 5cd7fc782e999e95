package dev.waybill.schema;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;

/** The released commit's jars, which {@code ./test} builds for the API check, beside this checkout's in one JVM. */
final class Release extends URLClassLoader {

    private static Release shared;

    private Release() throws IOException {
        super(
                new URL[] {
                    jarOf("waybill-core"),
                    jarOf("waybill-schema"),
                    Invoicing.class.getProtectionDomain().getCodeSource().getLocation()
                },
                Release.class.getClassLoader());
    }

    /** {@link Invoicing}, on the release's classes and SQL. */
    static synchronized Application application() throws IOException, ReflectiveOperationException {
        if (shared == null) {
            assumeFalse(
                    !"true".equals(System.getenv("CI"))
                            && Files.readString(Path.of("../pom.xml")).contains("<waybill.apiBaseline>none<"),
                    "waybill.apiBaseline in pom.xml is none");
            shared = new Release();
        }
        return shared.loadClass(Invoicing.class.getName())
                .asSubclass(Application.class)
                .getConstructor()
                .newInstance();
    }

    @Override
    protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (!name.startsWith("dev.waybill.")
                || name.startsWith("dev.waybill.testing.")
                || name.startsWith(Application.class.getName())) {
            return super.loadClass(name, resolve);
        }
        Class<?> loaded = findLoadedClass(name);
        return loaded == null ? findClass(name) : loaded;
    }

    @Override
    public URL getResource(String name) {
        return name.startsWith("dev/waybill/") ? findResource(name) : super.getResource(name);
    }

    private static URL jarOf(String module) throws IOException {
        Path jar = Path.of("..", module, "target", "api-baseline.jar");
        assertThat(jar).as("The released jar, which ./test puts there").exists();
        return jar.toRealPath().toUri().toURL();
    }
}
