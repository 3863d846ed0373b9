package dev.sluice.internal.config;

import dev.sluice.ConfigurationException;
import dev.sluice.RateLimitConfig;
import dev.sluice.spi.Deployment;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// Where one adapter's settings come from: a file, then code, then the adapter's own settings.
public final class Sources {
  private static final String CODE = "RateLimitConfig";

  private final Deployment deployment;
  private final RateLimitConfig code;
  private final List<Setting> fromCode = new ArrayList<>();
  private final List<Setting> inline = new ArrayList<>();
  private final Map<String, String> overrides;
  private final @Nullable ConfigFile file;

  public Sources(Deployment deployment, RateLimitConfig code) {
    this.deployment = deployment;
    this.code = code;
    code.settings().forEach((name, value) -> fromCode.add(new Setting(CODE, name, value)));
    if (code.store() != null) {
      fromCode.add(new Setting(CODE, "store", GeneralSyntax.STORE_IN_CODE));
    }
    code.functions()
        .forEach(
            (name, function) -> fromCode.add(new Setting(CODE, name, "(a function)", function)));
    deployment
        .settings()
        .forEach((name, value) -> inline.add(new Setting(deployment.originOf(name), name, value)));
    // The faults found here are found again, with all the others, by read.
    Sections sections = new Sections("", deployment, new Faults());
    sections.add(fromCode);
    sections.add(inline);
    boolean noSettings =
        fromCode.size() + inline.size() == (sections.general.has(Settings.STAGE) ? 1 : 0);
    this.file =
        (noSettings ? ConfigFile.byDefault(deployment) : sections.general.find(Settings.CONFIG))
            .orElse(null);
    this.overrides = sections.values();
    overrides.keySet().removeAll(Set.of("stage", "config"));
    if (sections.hasUnnamedRule()) {
      overrides.put("", unnamedRule());
    }
  }

  public @Nullable ConfigFile file() {
    return file;
  }

  /// Also true if neither reads one.
  public boolean readsSameFileAs(Sources other) {
    return fileUrl().equals(other.fileUrl());
  }

  /// Whether both give the same configuration, `stage` apart. For a pair of filters on either side
  /// of authentication, `builtTwice` takes functions and listeners of one class for the same.
  public boolean isSameAs(Sources other, boolean builtTwice) {
    return readsSameFileAs(other)
        && overrides.equals(other.overrides)
        && objects(builtTwice).equals(other.objects(builtTwice));
  }

  private String fileUrl() {
    return file == null ? "" : file.url().toString();
  }

  private List<?> objects(boolean byClass) {
    List<@Nullable Object> objects = new ArrayList<>(code.functions().values());
    objects.addAll(code.listeners());
    Collections.addAll(objects, code.refusalWriter(), code.clock(), code.store());
    return byClass
        ? objects.stream().filter(Objects::nonNull).map(Object::getClass).toList()
        : objects;
  }

  /// Reads the configuration, given the file's bytes if there is a file.
  ///
  /// @throws ConfigurationException listing every fault
  public Configuration read(byte[] fileBytes) {
    return read(fileBytes, Map.of());
  }

  /// The same, with some settings that have one value everywhere, whatever was written.
  public Configuration read(byte[] fileBytes, Map<String, String> forced) {
    Faults faults = new Faults();
    Sections sections = new Sections(unnamedRule(), deployment, faults);
    if (file != null) {
      List<Setting> written = PropertiesText.parse(fileBytes, file.name(), faults);
      if (written.isEmpty() && faults.isEmpty()) {
        faults.add(
            file.name(), "the file has no settings; write at least a limit, as in limit = 100/min");
      }
      sections.add(written);
      if (sections.general.has(Settings.CONFIG)) {
        sections.general.fault("config", "one file cannot name another; leave the setting out");
      }
    }
    sections.add(fromCode);
    sections.add(inline);
    forced.forEach((name, value) -> sections.force(new Setting(CODE, name, value)));
    Configuration configuration = new Configuration(sections, code);
    if (!deployment.hasAnnotations() && configuration.rules.isEmpty() && faults.isEmpty()) {
      faults.add(
          file != null ? file.name() : deployment.originOf("limit"),
          "there is no rule; set at least a limit, as in limit = 100/min, here or in WEB-INF/sluice.properties");
    }
    faults.throwIfAny();
    return configuration;
  }

  private String unnamedRule() {
    String filter = deployment.name().toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9_-]", "-");
    return file != null || deployment.hasAnnotations() || filter.isEmpty() ? "default" : filter;
  }
}
