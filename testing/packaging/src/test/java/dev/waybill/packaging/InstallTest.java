package dev.waybill.packaging;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.testing.ChildJvm;
import dev.waybill.testing.PostgresServer;
import dev.waybill.testing.TestDatabase;
import java.io.File;
import java.io.IOException;
import java.lang.module.ModuleFinder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What a user has after the README's install command. */
class InstallTest {

    private static final String VERSION = System.getProperty("waybill.version");
    private static final Path CHECKOUT = Path.of("../..").toAbsolutePath().normalize();

    /** It keeps what it had to download. What the user's own repository has is read from there. */
    private static final Path REPOSITORY = Path.of("target/repository").toAbsolutePath();

    private static final Path INSTALLED = REPOSITORY.resolve("dev/waybill");

    @TempDir
    static Path outside;

    @BeforeAll
    static void install() throws Exception {
        Folders.delete(INSTALLED);
        Path copy = Folders.copySources(CHECKOUT, outside.resolve("waybill"));
        maven(copy, "--threads", "2", "install", "-Dmaven.test.skip");
        Folders.delete(copy);

        Path shop = Folders.copySources(Path.of("src/test/consumer"), outside.resolve("shop"));
        maven(shop, "compiler:compile", "dependency:build-classpath", "-Dmdep.outputFile=libraries");
    }

    /** A folder at the top is published if and only if its name says so. */
    static List<String> published() throws IOException {
        return Folders.namesIn(CHECKOUT).stream()
                .filter(name -> name.startsWith("waybill-") && !name.equals("waybill-bom"))
                .sorted()
                .toList();
    }

    @Test
    void examplesAndTestModulesAreNotInstalled() throws IOException {
        List<String> expected = new ArrayList<>(published());
        expected.addAll(List.of("waybill-bom", "waybill-parent"));

        assertThat(Folders.namesIn(INSTALLED)).containsExactlyInAnyOrderElementsOf(expected);
    }

    @Test
    void theBomNamesEachModuleAndNoOtherLibrary() throws IOException {
        String bom = Files.readString(installed("waybill-bom", ".pom"));

        assertThat(bom).doesNotContain("<parent>");
        assertThat(Pattern.compile("<dependency>.*?<artifactId>(.*?)<", Pattern.DOTALL)
                        .matcher(bom)
                        .results()
                        .map(match -> match.group(1)))
                .containsExactlyInAnyOrderElementsOf(published());
    }

    @ParameterizedTest
    @MethodSource("published")
    void hasSourcesAndJavadoc(String module) throws IOException {
        assertThat(entries(installed(module, "-sources.jar"))).anyMatch(name -> name.matches("dev/waybill/.*\\.java"));
        assertThat(entries(installed(module, "-javadoc.jar")))
                .anyMatch(name -> name.matches(".*dev/waybill/.*[A-Z]\\w*\\.html"))
                .noneMatch(name -> name.contains("/internal/"));
    }

    /** A name that was made from the file's would begin with "waybill". */
    @ParameterizedTest
    @MethodSource("published")
    void hasAModuleName(String module) {
        assertThat(ModuleFinder.of(installed(module, ".jar")).findAll())
                .singleElement()
                .satisfies(found -> assertThat(found.descriptor().name()).startsWith("dev.waybill"));
    }

    @Test
    void aProjectOutsideTheCheckoutRunsOnTheClassPathAndTheModulePath() throws Exception {
        assertThat(runOnADatabase("--class-path", pathOf("plain"), "shop.Main"))
                .contains("Received INV-1 12.50 in unnamed module");
        assertThat(runOnADatabase("--module-path", pathOf("plain"), "--module", "shop/shop.Main"))
                .contains("Received INV-1 12.50 in module dev.waybill");
    }

    @Test
    void theStarterIsAllThatABootApplicationNeeds() throws Exception {
        assertThat(pathOf("spring"))
                .doesNotContain("micrometer-core", "actuator", "kafka", "amqp", "tink", "waybill-jta");
        assertThat(runOnADatabase("--class-path", pathOf("spring"), "shop.Main"))
                .contains("Received INV-1 for ledger");
    }

    /** Quarkus finds the second artifact by this name alone. */
    @Test
    void theQuarkusExtensionNamesItsInstalledBuildSteps() throws IOException {
        Properties descriptor = new Properties();
        try (JarFile jar = new JarFile(installed("waybill-quarkus", ".jar").toFile())) {
            descriptor.load(jar.getInputStream(jar.getEntry("META-INF/quarkus-extension.properties")));
        }

        assertThat(descriptor)
                .containsEntry("deployment-artifact", "dev.waybill:waybill-quarkus-deployment:" + VERSION);
        assertThat(entries(installed("waybill-quarkus-deployment", ".jar")))
                .contains("META-INF/quarkus-build-steps.list");
    }

    @Test
    void theTutorialsPaymentSurvivesAKill(@TempDir Path folder) throws Exception {
        Tutorial tutorial = new Tutorial(Files.readString(CHECKOUT.resolve("docs/tutorial.md")), folder);
        List<String> consoles = tutorial.consoles();
        assertThat(consoles).hasSize(3);
        tutorial.writeFiles();
        maven(folder, "package");

        try (TestDatabase database = PostgresServer.shared().newDatabase()) {
            try (Tutorial.Service killed = tutorial.start(database.url())) {
                killed.type(consoles.get(0));
                killed.type(consoles.get(1));
                killed.awaitOutput("Posting p-2 in process " + killed.process().pid());
            }
            assertThat(database.rows("TABLE ledger")).containsExactly("p-1 25.00");

            Files.delete(folder.resolve("stall"));
            try (Tutorial.Service restarted = tutorial.start(database.url())) {
                restarted.type(consoles.get(2));
                assertThat(restarted.output()).containsOnlyOnce("Posting p-2").doesNotContain("Posting p-1");
            }
            assertThat(database.rows("TABLE ledger")).containsExactly("p-1 25.00", "p-2 99.00");
        }
    }

    private static String pathOf(String project) throws IOException {
        Path folder = outside.resolve("shop").resolve(project);
        String libraries = Files.readString(folder.resolve("libraries"));
        assertThat(libraries.split(File.pathSeparator))
                .filteredOn(jar -> new File(jar).getName().startsWith("waybill-"))
                .isNotEmpty()
                .allMatch(jar -> Path.of(jar).startsWith(INSTALLED));
        return folder.resolve("target/classes") + File.pathSeparator + libraries;
    }

    private static String runOnADatabase(String... arguments) throws Exception {
        try (TestDatabase database = PostgresServer.shared().newDatabase()) {
            List<String> command = new ArrayList<>();
            command.add(ChildJvm.JAVA);
            command.add("-XX:TieredStopAtLevel=1");
            command.addAll(List.of(arguments));
            command.add(database.url());
            return Commands.run(outside, command);
        }
    }

    private static void maven(Path project, String... arguments) throws Exception {
        List<String> command = new ArrayList<>(List.of(
                CHECKOUT.resolve("mvnw").toString(),
                "--batch-mode",
                "--quiet",
                "-Dwaybill.version=" + VERSION,
                "-Dmaven.repo.local=" + REPOSITORY,
                "-Dmaven.repo.local.tail=" + System.getProperty("waybill.sharedRepository")));
        command.addAll(List.of(arguments));
        Commands.run(project, command);
    }

    private static Path installed(String module, String ending) {
        return INSTALLED.resolve(module).resolve(VERSION).resolve(module + "-" + VERSION + ending);
    }

    private static List<String> entries(Path jar) throws IOException {
        try (JarFile file = new JarFile(jar.toFile())) {
            return file.stream().map(JarEntry::getName).toList();
        }
    }
}
