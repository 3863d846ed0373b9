package dev.sluice.bench;

/**
 * How much to measure: a multiple of the usual forks and rounds, or else a smoke run, which shows
 * only that everything works.
 */
record Effort(int multiple, boolean smoke) {
  static Effort parse(String text) {
    return text.equals("smoke") ? new Effort(1, true) : new Effort(Integer.parseInt(text), false);
  }

  int repeats(int usual, int inSmoke) {
    return smoke ? inSmoke : usual * multiple;
  }
}
