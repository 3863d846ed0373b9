package dev.sluice.internal.config;

import dev.sluice.RateLimitConfig;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Where one filter's or feature's settings come from: a file, then code, then inline settings. */
public final class Sources {
  private static final String CODE = "RateLimitConfig";

  private final Host host;
  private final RateLimitConfig code;
  private final List<Setting> fromCode = new ArrayList<>();
  private final List<Setting> inline = new ArrayList<>();
  private final @Nullable ConfigFile file;

  public Sources(Host host, RateLimitConfig code) {
    this.host = host;
    this.code = code;
    code.settings().forEach((name, value) -> fromCode.add(new Setting(CODE, name, value)));
    code.functions()
        .forEach(
            (name, function) -> fromCode.add(new Setting(CODE, name, "(a function)", function)));
    host.settings().forEach((name, value) -> inline.add(new Setting(host.source(), name, value)));

    // The faults found here are found again, with all the others, by read.
    Sections sections = new Sections(new Faults());
    sections.add(fromCode);
    sections.add(inline);
    boolean noSettings =
        fromCode.size() + inline.size() == (sections.general.find("stage") == null ? 0 : 1);
    this.file = (noSettings ? ConfigFile.byDefault(host) : namedFile(sections)).orElse(null);
  }

  public @Nullable ConfigFile file() {
    return file;
  }

  /**
   * Reads the configuration, given the file's bytes if there is a file.
   *
   * @throws dev.sluice.ConfigurationException listing every fault
   */
  public Configuration read(byte[] fileBytes) {
    Faults faults = new Faults();
    Sections sections = new Sections(faults);
    if (file != null) {
      List<Setting> written = PropertiesText.parse(fileBytes, file.name(), faults);
      if (written.isEmpty() && faults.isEmpty()) {
        faults.add(
            file.name(), "the file has no settings; write at least a limit, as in limit = 100/min");
      }
      sections.add(written);
      if (sections.general.find("config") != null) {
        sections.general.fault("config", "one file cannot name another; leave the setting out");
      }
    }
    sections.add(fromCode);
    sections.add(inline);
    if (file == null) {
      namedFile(sections);
    }
    Configuration configuration = new Configuration(sections, unnamedRule(), host, code);
    if (!host.jaxrs() && configuration.rules().all().isEmpty() && faults.isEmpty()) {
      faults.add(
          file != null ? file.name() : host.source(),
          "there is no rule; set at least a limit, as in limit = 100/min, here or in WEB-INF/sluice.properties");
    }
    faults.throwIfAny();
    return configuration;
  }

  private Optional<ConfigFile> namedFile(Sections sections) {
    return sections.general.read(
        "config", name -> Optional.of(ConfigFile.named(name, host)), Optional.empty());
  }

  private String unnamedRule() {
    String filter = host.name().toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9_-]", "-");
    return file != null || host.jaxrs() || filter.isEmpty() ? "default" : filter;
  }
}
