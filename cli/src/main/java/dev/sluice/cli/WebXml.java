package dev.sluice.cli;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.ConfigurationException;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilder;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;
import org.xml.sax.InputSource;
import org.xml.sax.SAXException;
import org.xml.sax.SAXParseException;
import org.xml.sax.helpers.DefaultHandler;

/// Finds Sluice's filters in a web.xml.
final class WebXml {
  private static final String FILTER = "dev.sluice.servlet.RateLimitFilter";

  private WebXml() {}

  /// The filters that it declares or, if there is none, the one that Sluice would register.
  static List<Declaration> filtersIn(Path file) {
    Element app = parse(file);
    Path root = file.toAbsolutePath().resolveSibling("..").normalize();
    List<Declaration> declared =
        all(app, "filter")
            .filter(filter -> text(filter, "filter-class").equals(FILTER))
            .map(filter -> declaration(app, filter, root))
            .toList();
    if (declared.isEmpty() && !Files.exists(root.resolve("WEB-INF/sluice.properties"))) {
      throw fault(
          "%s: it declares no %s, and there is no WEB-INF/sluice.properties"
              .formatted(file, FILTER));
    }
    return declared.isEmpty() ? List.of(Declaration.automatic(Map.of(), root)) : declared;
  }

  private static Declaration declaration(Element app, Element filter, Path root) {
    String name = text(filter, "filter-name");
    Map<String, String> settings = new TreeMap<>();
    all(filter, "init-param")
        .forEach(it -> settings.putIfAbsent(text(it, "param-name"), text(it, "param-value")));
    List<Element> mappings =
        all(app, "filter-mapping").filter(it -> text(it, "filter-name").equals(name)).toList();
    if (mappings.isEmpty()) {
      throw fault(
          "the Sluice filter %1$s has no mapping; add <filter-mapping><filter-name>%1$s</filter-name><url-pattern>/*</url-pattern></filter-mapping>"
              .formatted(name));
    }
    boolean byServlet = mappings.stream().anyMatch(it -> !text(it, "servlet-name").isEmpty());
    List<String> patterns =
        mappings.stream().flatMap(it -> all(it, "url-pattern")).map(WebXml::text).toList();
    return new Declaration(
        name, settings, root, byServlet ? null : patterns, new Warnings(), false);
  }

  private static Element parse(Path file) {
    try {
      DocumentBuilder parser = DocumentBuilderFactory.newDefaultNSInstance().newDocumentBuilder();
      // An old web.xml names a DTD on the web. Nothing outside the file is read.
      parser.setEntityResolver((_, _) -> new InputSource(new StringReader("")));
      parser.setErrorHandler(new DefaultHandler());
      return parser.parse(file.toFile()).getDocumentElement();
    } catch (SAXParseException e) {
      throw fault(file + " line " + e.getLineNumber() + ": " + e.getMessage());
    } catch (SAXException | ParserConfigurationException | IOException e) {
      throw fault(file + ": the file cannot be read: " + e.getMessage());
    }
  }

  private static Stream<Element> all(Element parent, String name) {
    NodeList found = parent.getElementsByTagNameNS("*", name);
    return IntStream.range(0, found.getLength()).mapToObj(i -> (Element) found.item(i));
  }

  private static String text(Element parent, String name) {
    return all(parent, name).map(WebXml::text).findFirst().orElse("");
  }

  private static String text(Element element) {
    return requireNonNullElse(element.getTextContent(), "").strip();
  }

  private static ConfigurationException fault(String fault) {
    return new ConfigurationException(List.of(fault));
  }
}
