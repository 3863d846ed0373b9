package dev.sluice.bench;

import java.util.stream.DoubleStream;
import org.openjdk.jmh.util.ListStatistics;

/** A mean, and half the width of its 95% interval by Student's t. That needs three samples. */
record Estimate(double mean, double error) {
  static Estimate of(DoubleStream samples) {
    ListStatistics statistics = new ListStatistics(samples.toArray());
    return new Estimate(statistics.getMean(), statistics.getMeanErrorAt(0.95));
  }

  String format(int decimals) {
    String number = "%,." + decimals + "f";
    return number.formatted(mean) + (Double.isNaN(error) ? "" : " ± " + number.formatted(error));
  }
}
