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
import dev.waybill.spi.InternalApi;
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
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ArchitectureTest {

    private static final Path CLASSES = location();
    private static final JavaClasses CORE = new ClassFileImporter().importPath(CLASSES);
    private static final String POSTGRES = "dev.waybill.internal.store.postgres";
    private static final String MYSQL = "dev.waybill.internal.store.mysql";

    /** Anything internal but the types that the core shares with Waybill's other modules. */
    private static final Pattern NOT_SHARED = Pattern.compile("dev\\.waybill\\.internal(?!\\.("
            + "check\\.SetupMistake|classes\\.(Introspection|ObjectCheck|Scalars)"
            + "|fields\\.(Credentials|Finding|MarkedValues|PayloadValue|SealedValues|SensitiveFields)"
            + "|json\\.JsonForm|testkit\\.ManualDelivery|tls\\.TlsFiles|webhook\\.WebhookRules)\\b)");

    @Test
    void onlyTheApiTheSpiAndTheTestKitsHookAreExportedToAll() {
        assertThat(ModuleFinder.of(CLASSES)
                        .find("dev.waybill")
                        .orElseThrow()
                        .descriptor()
                        .exports())
                .allSatisfy(export -> assertThat(export.targets()).allMatch(name -> name.startsWith("dev.waybill.")))
                .filteredOn(export -> !export.isQualified())
                .extracting(ModuleDescriptor.Exports::source)
                .containsExactlyInAnyOrder(
                        "dev.waybill", "dev.waybill.jackson", "dev.waybill.spi", "dev.waybill.internal.testkit");
    }

    @Test
    void theOnlyInternalTypesOutsideInternalPackagesAreThoseThatUsersHandOver() {
        assertThat(CORE)
                .filteredOn(type -> type.isTopLevelClass() && type.isAnnotatedWith(InternalApi.class))
                .extracting(JavaClass::getSimpleName)
                .containsExactlyInAnyOrder("ChangeFeed", "GlobalTransactions", "PayloadRules", "Sealer");
    }

    @Test
    void publicSignaturesNameOnlyTheApiAndTheJdk() {
        List<String> named = CORE.stream()
                .filter(type -> !type.getPackageName().contains(".internal"))
                .filter(type -> !type.isAnnotatedWith(InternalApi.class))
                // It takes the application's mapper.
                .filter(type -> !type.getPackageName().equals("dev.waybill.jackson"))
                .flatMap(type -> Stream.concat(
                        type.getAllRawInterfaces().stream(),
                        type.getMembers().stream()
                                .filter(ArchitectureTest::isVisible)
                                .filter(member -> !member.isAnnotatedWith(InternalApi.class))
                                .flatMap(member -> member.getAllInvolvedRawTypes().stream())))
                .map(JavaClass::getPackageName)
                .distinct()
                .toList();

        assertThat(named).contains("java.sql").allMatch(name -> name.matches("javax?\\..*|dev\\.waybill(\\.spi)?"));
    }

    @Test
    void otherModulesReachOnlyWhatTheCoreShares() throws IOException {
        Path core = Path.of("").toAbsolutePath();

        assertThat(sourcesIn(core.getParent()))
                .filteredOn(file -> !file.startsWith(core))
                .isNotEmpty()
                .allSatisfy(file -> assertThat(file).content().doesNotContainPattern(NOT_SHARED));
    }

    @Test
    void internalPackagesFormNoCycle() {
        slices().matching("dev.waybill.internal.(**)").should().beFreeOfCycles().check(CORE);
    }

    @Test
    void theEngineHoldsNoSql() {
        noClasses()
                .that()
                .resideOutsideOfPackage("..store..")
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
