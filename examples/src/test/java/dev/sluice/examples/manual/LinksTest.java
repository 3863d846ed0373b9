package dev.sluice.examples.manual;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class LinksTest {
  @ParameterizedTest
  @MethodSource("dev.sluice.examples.manual.Page#all")
  void everyLinkLeadsToAFileAndItsHeading(Page page) {
    assertThat(page.links())
        .as("broken links in " + page)
        .filteredOn(it -> isBroken(page, it))
        .isEmpty();
  }

  @Test
  void theReadmeLeadsToEveryPage() throws IOException {
    Page readme = Page.read(Page.README);
    assertThat(Page.all().stream().skip(1).map(Page::file))
        .isNotEmpty()
        .isSubsetOf(readme.links().stream().map(readme::fileOf).toList());
  }

  private static boolean isBroken(Page page, String link) {
    Path target = page.fileOf(link);
    int hash = link.indexOf('#');
    return !Files.exists(target)
        || (hash >= 0 && !Page.read(target).anchors().contains(link.substring(hash + 1)));
  }
}
