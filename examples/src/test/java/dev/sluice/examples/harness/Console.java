package dev.sluice.examples.harness;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.jmx.RateLimitsMXBean;
import java.lang.management.ManagementFactory;
import java.util.Set;
import javax.management.JMException;
import javax.management.JMX;
import javax.management.MBeanServer;
import javax.management.ObjectName;

/** An operator's JMX console, on the platform's real MBean server. */
public final class Console {
  private static final MBeanServer SERVER = ManagementFactory.getPlatformMBeanServer();

  private Console() {}

  public static Set<ObjectName> names() throws JMException {
    return SERVER.queryNames(new ObjectName("dev.sluice:*"), null);
  }

  /** The one filter or feature that is running. */
  public static RateLimitsMXBean bean() throws JMException {
    assertThat(names()).hasSize(1);
    return JMX.newMXBeanProxy(SERVER, names().iterator().next(), RateLimitsMXBean.class);
  }

  public static RateLimitsMXBean.RuleCounts counts(String rule) throws JMException {
    return bean().getRules().stream()
        .filter(counts -> counts.rule().equals(rule))
        .findFirst()
        .orElseThrow();
  }
}
