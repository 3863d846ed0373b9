package dev.sluice.examples.manual;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/// The README, or a page under docs.
record Page(Path file, String text) {
  static final Path README = Path.of("..", "README.md");

  private static final Pattern FENCE = Pattern.compile("(?ms)^ *```(\\w*)\\n(.*?)^ *```$");
  private static final Pattern LINK = Pattern.compile("]\\(([^)\\s]+)\\)");
  private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.*)$");

  /// A fenced block, and the paragraph that leads up to it.
  record Snippet(Page page, long line, String lead, String text) {
    @Override
    public String toString() {
      return page + ":" + line;
    }
  }

  static List<Page> all() throws IOException {
    try (Stream<Path> docs = Files.walk(README.resolveSibling("docs"))) {
      Stream<Path> pages = docs.filter(file -> file.toString().endsWith(".md")).sorted();
      return Stream.concat(Stream.of(README), pages).map(Page::read).toList();
    }
  }

  static Page read(Path file) {
    try {
      return new Page(file, Files.readString(file).replace("\r\n", "\n"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static List<Snippet> allSnippets(String language) throws IOException {
    return all().stream().flatMap(page -> page.snippets(language)).toList();
  }

  private Stream<Snippet> snippets(String language) {
    return FENCE
        .matcher(text)
        .results()
        .filter(fence -> fence.group(1).equals(language))
        .map(fence -> {
          String before = text.substring(0, fence.start());
          String lead = before.substring(before.stripTrailing().lastIndexOf("\n\n") + 1);
          return new Snippet(this, before.lines().count() + 1, lead, fence.group(2));
        });
  }

  /// The targets of its links and pictures, but for those on the web.
  List<String> links() {
    return linksIn(prose());
  }

  static List<String> linksIn(String text) {
    Stream<String> targets = LINK.matcher(text).results().map(link -> link.group(1));
    return targets.filter(target -> !target.startsWith("https://")).toList();
  }

  /// The file that one of its links leads to.
  Path fileOf(String link) {
    String path = link.replaceFirst("#.*", "");
    return path.isEmpty() ? file : file.resolveSibling(path).normalize();
  }

  /// Its headings, as GitHub names them in a link.
  List<String> anchors() {
    return HEADING
        .matcher(prose())
        .results()
        .map(heading -> heading.group(1).toLowerCase(Locale.ROOT))
        .map(heading -> heading.replaceAll("[^\\w -]", "").replace(' ', '-'))
        .toList();
  }

  private String prose() {
    return FENCE.matcher(text).replaceAll("");
  }

  @Override
  public String toString() {
    return file.toString();
  }
}
