package dev.sluice.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/// Rows under headings, for the terminal and the page alike. A cell is a `Long`, or else text.
record Table(List<String> headings, List<List<Object>> rows) {
  /// A row for each item. The headings have commas between them.
  static <T> Table of(String headings, List<T> items, Function<T, List<Object>> cells) {
    return new Table(List.of(headings.split(", ")), items.stream().map(cells).toList());
  }

  boolean isNumeric(int column) {
    return rows.stream().anyMatch(row -> row.get(column) instanceof Long);
  }

  /// Lines with their columns aligned; none if there is no row.
  String text() {
    List<List<String>> lines = new ArrayList<>(List.of(headings));
    rows.forEach(row -> lines.add(row.stream().map(Text::of).toList()));
    List<String> formats =
        IntStream.range(0, headings.size())
            .mapToObj(column -> {
              int width = lines.stream().mapToInt(it -> it.get(column).length()).max().orElse(1);
              return (isNumeric(column) ? "%" : "%-") + width + "s";
            })
            .toList();
    StringBuilder text = new StringBuilder();
    for (List<String> line : lines) {
      text.append(String.join("  ", formats).formatted(line.toArray()).stripTrailing())
          .append('\n');
    }
    return rows.isEmpty() ? "" : text.toString();
  }
}
