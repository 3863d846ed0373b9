package dev.sluice.bench;

/** A Markdown table. */
final class Table {
  private final StringBuilder text = new StringBuilder();

  Table(String... headings) {
    row(headings);
    text.append("|---".repeat(headings.length)).append("|\n");
  }

  void row(String... cells) {
    text.append("| ").append(String.join(" | ", cells)).append(" |\n");
  }

  @Override
  public String toString() {
    return text.toString();
  }
}
