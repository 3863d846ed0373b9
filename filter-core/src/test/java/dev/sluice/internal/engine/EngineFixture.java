package dev.sluice.internal.engine;

import dev.sluice.RateLimitConfig;
import dev.sluice.internal.config.Configurations;
import dev.sluice.jmx.RateLimitsMXBean;
import dev.sluice.spi.Engine;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.logging.Handler;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.stream.Stream;
import javax.management.JMException;
import javax.management.JMX;
import javax.management.ObjectName;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** Runs one engine on a hand-moved clock, and collects what it logs. */
abstract class EngineFixture {
  final AtomicLong now = new AtomicLong();
  final RateLimitConfig.Builder code = RateLimitConfig.builder().clock(now::get);
  final List<String> log = Collections.synchronizedList(new ArrayList<>());
  Engine engine;

  private final Logger logger = Logger.getLogger("dev.sluice");
  private final Handler handler =
      new Handler() {
        @Override
        public void publish(LogRecord entry) {
          log.add(entry.getMessage());
        }

        @Override
        public void flush() {}

        @Override
        public void close() {}
      };

  void start(String... lines) {
    for (String line : lines) {
      String[] halves = line.split(" = ", 2);
      code.set(halves[0], halves[1]);
    }
    engine = Engine.start(Configurations.deployment(Map.of()), code.build());
  }

  Call call(String path) {
    return new Call(path).through(engine);
  }

  /** The statuses of requests that each end well before the next. */
  List<Integer> statuses(Call... calls) {
    return Stream.of(calls).map(call -> call.through(engine).end(200).status()).toList();
  }

  List<String> logged(String text) {
    return List.copyOf(log).stream().filter(line -> line.contains(text)).toList();
  }

  RateLimitsMXBean bean() throws JMException {
    ObjectName name = new ObjectName("dev.sluice:type=RateLimits,application=/test,name=filter");
    return JMX.newMXBeanProxy(
        ManagementFactory.getPlatformMBeanServer(), name, RateLimitsMXBean.class);
  }

  @BeforeEach
  void listen() {
    logger.addHandler(handler);
    logger.setUseParentHandlers(false);
  }

  @AfterEach
  void stop() {
    if (engine != null) {
      engine.close();
    }
    logger.removeHandler(handler);
    logger.setUseParentHandlers(true);
  }
}
