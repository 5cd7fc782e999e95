package dev.waybill;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaMember;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.io.IOException;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.net.URISyntaxException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Statement;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ArchitectureTest {

    private static final Path CLASSES = location();
    private static final JavaClasses CORE = new ClassFileImporter().importPath(CLASSES);
    private static final String POSTGRES = "dev.waybill.internal.store.postgres";
    private static final String MYSQL = "dev.waybill.internal.store.mysql";

    @Test
    void onlyTheApiAndTheSpiAreExported() {
        assertThat(exports())
                .filteredOn(export -> !export.isQualified())
                .extracting(ModuleDescriptor.Exports::source)
                .containsExactlyInAnyOrder("dev.waybill", "dev.waybill.jackson", "dev.waybill.spi");
        assertThat(exports())
                .flatMap(ModuleDescriptor.Exports::targets)
                .allMatch(module -> module.startsWith("dev.waybill."));
    }

    @Test
    void publicSignaturesNameOnlyTheApiAndTheJdk() {
        List<String> named = CORE.stream()
                .filter(type -> !type.getPackageName().contains(".internal"))
                // It takes the application's mapper.
                .filter(type -> !type.getPackageName().equals("dev.waybill.jackson"))
                .flatMap(type -> Stream.concat(
                        type.getAllRawInterfaces().stream(),
                        type.getMembers().stream()
                                .filter(ArchitectureTest::isVisible)
                                .flatMap(member -> member.getAllInvolvedRawTypes().stream())))
                .map(JavaClass::getPackageName)
                .distinct()
                .toList();

        assertThat(named).contains("java.sql").allMatch(name -> name.matches("javax?\\..*|dev\\.waybill(\\.spi)?"));
    }

    @Test
    void noOtherModuleReachesIntoTheCore() throws IOException {
        Path core = Path.of("").toAbsolutePath();
        String exported = exports().stream()
                .map(export -> Pattern.quote(export.source()) + "\\.[A-Z]")
                .collect(Collectors.joining("|"));
        Pattern hidden = Pattern.compile("(?=dev\\.waybill\\.internal)(?!" + exported + ")");

        assertThat(sourcesIn(core.getParent()))
                .filteredOn(file -> !file.startsWith(core))
                .isNotEmpty()
                .allSatisfy(file -> assertThat(file).content().doesNotContainPattern(hidden));
    }

    @Test
    void internalPackagesFormNoCycle() {
        slices().matching("dev.waybill.internal.(**)").should().beFreeOfCycles().check(CORE);
    }

    @Test
    void theEngineHoldsNoSql() {
        noClasses()
                .that()
                .resideOutsideOfPackages(POSTGRES, MYSQL)
                .and()
                .haveSimpleNameNotStartingWith("Lent")
                .should()
                .dependOnClassesThat()
                .areAssignableTo(Statement.class)
                .check(CORE);
        noClasses()
                .that()
                .resideOutsideOfPackage(POSTGRES)
                .should()
                .dependOnClassesThat(resideInAPackage("org.postgresql.."))
                .check(CORE);
    }

    @ParameterizedTest
    @ValueSource(strings = {POSTGRES, MYSQL})
    void onePlaceChoosesTheStore(String store) {
        noClasses()
                .that()
                .resideOutsideOfPackage(store)
                .and()
                .haveNameNotMatching(".*\\.node\\.Databases.*")
                .should()
                .dependOnClassesThat(resideInAPackage(store))
                .check(CORE);
    }

    @Test
    void aStoreKnowsNothingOfTheEngine() {
        classes()
                .that()
                .resideInAPackage("..store..")
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage(
                        "..store..", "..check", "dev.waybill", "java..", "org.jspecify..", "org.postgresql..")
                .check(CORE);
    }

    @Test
    void jacksonStaysInItsPackages() {
        noClasses()
                .that()
                .resideOutsideOfPackages("..event", "dev.waybill.jackson")
                .should()
                .dependOnClassesThat(
                        resideInAnyPackage("com.fasterxml.jackson.core..", "com.fasterxml.jackson.data*.."))
                .check(CORE);
        noClasses()
                .that()
                .resideOutsideOfPackages("..classes", "dev.waybill.jackson")
                .should()
                .dependOnClassesThat(resideInAPackage("com.fasterxml.jackson.annotation"))
                .check(CORE);
    }

    /** So a node whose clock is wrong changes nothing but how its ids look. */
    @Test
    void onlyIdsReadTheNodesClock() {
        noClasses()
                .that()
                .doNotHaveSimpleName("Uuid7")
                .should()
                .callMethod(System.class, "currentTimeMillis")
                .orShould()
                .callMethod(Instant.class, "now")
                .orShould()
                .dependOnClassesThat()
                .areAssignableTo(Clock.class)
                .check(CORE);
    }

    private static Set<ModuleDescriptor.Exports> exports() {
        return ModuleFinder.of(CLASSES)
                .find("dev.waybill")
                .orElseThrow()
                .descriptor()
                .exports();
    }

    /** It stays out of target folders, where files come and go while other modules are built. */
    private static List<Path> sourcesIn(Path folder) throws IOException {
        List<Path> sources = new ArrayList<>();
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder, "[!.]*")) {
            for (Path entry : entries) {
                if (entry.toString().endsWith(".java")) {
                    sources.add(entry);
                } else if (Files.isDirectory(entry) && !entry.endsWith("target")) {
                    sources.addAll(sourcesIn(entry));
                }
            }
        }
        return sources;
    }

    private static boolean isVisible(JavaMember member) {
        return member.getModifiers().contains(JavaModifier.PUBLIC)
                || member.getModifiers().contains(JavaModifier.PROTECTED);
    }

    private static Path location() {
        try {
            return Path.of(Waybill.class
                    .getProtectionDomain()
                    .getCodeSource()
                    .getLocation()
                    .toURI());
        } catch (URISyntaxException e) {
            throw new IllegalStateException(e);
        }
    }
}
