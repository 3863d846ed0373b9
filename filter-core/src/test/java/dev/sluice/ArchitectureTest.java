package dev.sluice;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.contentOf;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.sluice.spi.Engine;
import dev.sluice.spi.Form;
import dev.sluice.spi.Rehearsal;
import dev.sluice.spi.ServerRequest;
import dev.sluice.spi.SettingDescription;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Holds the core to docs/architecture.md. Maven keeps it from importing the other modules. */
class ArchitectureTest {
  /** A package may import only from the rows above its own. */
  private static final List<List<String>> ROWS =
      List.of(
          List.of("dev.sluice.jmx"),
          List.of("dev.sluice.internal.net", "dev.sluice.internal.monitor"),
          List.of("dev.sluice.internal.rule"),
          List.of("dev.sluice.internal.config"),
          List.of("dev.sluice.internal.engine"));

  /** The public types and what stands directly behind them. They know nothing of the rows. */
  private static final String[] BASE = {
    "dev.sluice",
    "dev.sluice.spi",
    "dev.sluice.internal.algorithm",
    "dev.sluice.internal.store",
    "dev.sluice.internal.annotation"
  };

  private static final JavaClasses CORE =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("dev.sluice");

  @Test
  void aPackageImportsOnlyFromTheRowsAboveIt() {
    for (int row = 0; row < ROWS.size(); row++) {
      for (String name : ROWS.get(row)) {
        noClasses()
            .that()
            .resideInAPackage(name)
            .should()
            .dependOnClassesThat()
            .resideInAnyPackage(packagesFrom(row, name))
            .check(CORE);
      }
    }
  }

  @Test
  void everyPackageHasARow() {
    classes()
        .should()
        .resideInAnyPackage(packagesFrom(0, ""))
        .orShould()
        .resideInAnyPackage(BASE)
        .check(CORE);
  }

  @Test
  void theBaseImportsFromNoRow() {
    noClasses()
        .that()
        .resideInAnyPackage(BASE)
        // These are the doors through which adapters reach the rows.
        .and()
        .doNotBelongToAnyOf(
            Engine.class,
            Rehearsal.class,
            ServerRequest.class,
            SettingDescription.class,
            Form.class)
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(packagesFrom(0, ""))
        .check(CORE);
  }

  @Test
  void theCoreNeedsOnlyTheJdk() {
    // JSpecify is annotations only, and need not be there at run time.
    classes()
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage("dev.sluice..", "java..", "javax.management..", "org.jspecify..")
        .check(CORE);
  }

  /** Reads the sources, since not every module has a module-info.java to hold it to this. */
  @Test
  void noOtherModuleNamesAnInternalPackage() throws IOException {
    List<Path> sources = new ArrayList<>();
    try (Stream<Path> modules = Files.walk(Path.of(".."), 2)) {
      for (Path module : modules.toList()) {
        Path main = module.resolve("src/main/java");
        if (Files.isDirectory(main) && !module.endsWith("filter-core")) {
          try (Stream<Path> files = Files.walk(main)) {
            files.filter(file -> file.toString().endsWith(".java")).forEach(sources::add);
          }
        }
      }
    }
    assertThat(sources)
        .isNotEmpty()
        .filteredOn(file -> contentOf(file.toFile(), UTF_8).contains("dev.sluice.internal"))
        .isEmpty();
  }

  private static String[] packagesFrom(int row, String except) {
    return ROWS.stream()
        .skip(row)
        .flatMap(List::stream)
        .filter(name -> !name.equals(except))
        .toArray(String[]::new);
  }
}
