package dev.sluice.bench;

import java.util.List;

/** Draws the one-thread timings as four panels of bars. */
final class Chart {
  private static final int PANEL_WIDTH = 430;
  private static final int LABEL_WIDTH = 160;
  private static final int LONGEST_BAR = 200;
  private static final int ROW = 22;

  // It has its own background, because a page's theme need not be the browser's.
  @SuppressWarnings("InlineFormatString") // Too long to read inline.
  private static final String PAGE =
      """
      <svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 880 400" width="880" height="400" \
      font-family="sans-serif" font-size="13" role="img">
      <title>Nanoseconds a call for Sluice and its peers</title>
      <style>
      .page { fill: #ffffff; stroke: #d0d7de } text { fill: #1f2328 }
      .sluice { fill: #1f77d0 } .peer { fill: #8c959f }
      @media (prefers-color-scheme: dark) {
        .page { fill: #0d1117; stroke: #30363d } text { fill: #e6edf3 } .sluice { fill: #58a6ff }
      }
      </style>
      <rect class="page" x="0.5" y="0.5" width="879" height="399" rx="6"/>
      %s<text x="20" y="382" font-size="12">Nanoseconds a call on one thread; shorter is faster. \
      Each panel has its own scale. %s.</text>
      </svg>
      """;

  private Chart() {}

  static String draw(List<Timing> decision, List<Timing> filter, String machine) {
    String panels =
        panel(0, 0, "Keyed decision", Labels.keys(1_000), decision)
            + panel(1, 0, "Keyed decision", Labels.keys(1_000_000), decision)
            + panel(0, 1, "Keyed decision", Labels.NEW_KEYS, decision)
            + panel(1, 1, "Whole filter call", Labels.DIRECT, filter);
    return PAGE.formatted(panels, machine);
  }

  private static String panel(int column, int row, String title, String load, List<Timing> all) {
    List<Timing> bars = all.stream().filter(timing -> timing.load().equals(load)).toList();
    double slowest = bars.stream().mapToDouble(bar -> bar.score().mean()).max().orElseThrow();
    StringBuilder svg = new StringBuilder();
    svg.append(
        """
        <g transform="translate(%d %d)">
        <text font-size="14" font-weight="bold">%s, %s</text>
        """
            .formatted(20 + column * PANEL_WIDTH, 32 + row * 165, title, load));
    for (int i = 0; i < bars.size(); i++) {
      Timing bar = bars.get(i);
      double length = LONGEST_BAR * bar.score().mean() / slowest;
      svg.append(
          """
          <g transform="translate(%d %d)"><text x="-8" y="12" text-anchor="end">%s</text>\
          <rect class="%s" width="%.1f" height="15"/><text x="%.1f" y="12">%,.0f</text></g>
          """
              .formatted(
                  LABEL_WIDTH,
                  14 + i * ROW,
                  bar.subject(),
                  bar.isSluice() ? "sluice" : "peer",
                  length,
                  length + 6,
                  bar.score().mean()));
    }
    return svg.append("</g>\n").toString();
  }
}
