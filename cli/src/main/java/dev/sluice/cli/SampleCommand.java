package dev.sluice.cli;

import java.io.BufferedWriter;
import java.io.IOException;
import java.io.Writer;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/// Makes up a shop's traffic: visitors who come and go with the daylight, a crawler, a scraper that
/// comes each afternoon, and someone who guesses passwords at night.
@Command(name = "sample", description = "Prints a made-up access log, to try replay on.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class SampleCommand implements Callable<Integer> {
  private static final long START = Instant.parse("2026-03-02T00:00:00Z").getEpochSecond();
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("dd/MMM/uuuu:HH:mm:ss xx", Locale.ENGLISH)
          .withZone(ZoneOffset.UTC);
  private static final List<String> BROWSERS =
      List.of(
          "Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0 Safari/537.36",
          "Mozilla/5.0 (iPhone; CPU iPhone OS 18_6 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/18.6 Mobile/15E148 Safari/604.1",
          "Mozilla/5.0 (X11; Linux x86_64; rv:143.0) Gecko/20100101 Firefox/143.0");
  private static final int VISITORS_AT_ONCE = 40;

  @Option(names = "--lines", description = "How many (default: ${DEFAULT-VALUE}, about a day).")
  private long lines = 200_000;

  @Spec private CommandSpec spec;

  private final Random random = new Random(1);
  private final int[] visitors = random.ints(VISITORS_AT_ONCE, 0, 1 << 17).toArray();
  private double elapsed;

  @Override
  public Integer call() throws IOException {
    Writer out = new BufferedWriter(spec.commandLine().getOut(), 1 << 16);
    for (long i = 0; i < lines; i++) {
      out.write(next());
    }
    out.flush();
    return ExitCode.OK;
  }

  private String next() {
    double hour = elapsed / 3600 % 24;
    double browsing = 2 - 1.4 * Math.cos((hour - 3) / 24 * 2 * Math.PI);
    double scraping = hour > 13 && hour < 14.5 ? 3.5 : 0;
    double guessing = hour > 2 && hour < 3 ? 1 : 0;
    double crawling = 0.05;
    double perSecond = browsing + scraping + guessing + crawling;
    elapsed += random.nextExponential() / perSecond;
    double who = random.nextDouble(perSecond);
    if (who < scraping) {
      String address = "203.0.113." + (66 + (int) (who / 2.1));
      return line(address, "GET /api/prices?page=" + random.nextInt(900), 200, "scraper/2.1");
    } else if (who < scraping + guessing) {
      return line("198.51.100.23", "POST /login", 401, "curl/8.14.1");
    } else if (who < scraping + guessing + crawling) {
      return line("192.0.2.80", "GET /products/" + random.nextInt(5000), 200, "ExampleBot/1.0");
    }
    return visit();
  }

  private String visit() {
    // The first places are the busiest.
    int place = (int) (VISITORS_AT_ONCE * Math.pow(random.nextDouble(), 1.6));
    if (random.nextInt(25) == 0) {
      visitors[place] = random.nextInt(1 << 17);
    }
    int id = visitors[place];
    String address = "198." + (18 + (id >> 16)) + "." + (id >> 8 & 255) + "." + (id & 255);
    String browser = BROWSERS.get(id % BROWSERS.size());
    int kind = random.nextInt(100);
    if (kind < 2) {
      return line(address, "POST /login", random.nextInt(4) == 0 ? 401 : 302, browser);
    }
    String path = kind < 30 ? "/static/app.js?v=" : kind < 45 ? "/api/cart?item=" : "/products/";
    return line(address, "GET " + path + random.nextInt(5000), 200, browser);
  }

  private String line(String address, String request, int status, String agent) {
    // A server logs a request when it ends, so lines are a little out of order.
    long second = START + Math.max(0, (long) (elapsed - random.nextExponential() / 2));
    return address
        + (" - - [" + TIME.format(Instant.ofEpochSecond(second)) + "] \"" + request)
        + (" HTTP/1.1\" " + status + " " + random.nextInt(200, 40_000))
        + (" \"https://shop.example/\" \"" + agent + "\"\n");
  }
}
