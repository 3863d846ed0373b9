package dev.sluice.cli.attach;

import dev.sluice.jmx.RateLimitsMXBean;
import java.io.IOException;
import java.util.List;
import javax.management.JMX;
import javax.management.MBeanServerConnection;
import javax.management.MalformedObjectNameException;
import javax.management.ObjectName;

/// One filter or feature of a running application.
///
/// @param name the application's, and then its own, as in `/shop sluice`
public record Running(String name, RateLimitsMXBean limits) {
  /// All those of a JVM.
  public static List<Running> in(MBeanServerConnection server) throws IOException {
    try {
      return server.queryNames(new ObjectName("dev.sluice:type=RateLimits,*"), null).stream()
          .sorted()
          .map(
              it -> new Running(nameOf(it), JMX.newMXBeanProxy(server, it, RateLimitsMXBean.class)))
          .toList();
    } catch (MalformedObjectNameException e) {
      throw new AssertionError(e);
    }
  }

  private static String nameOf(ObjectName bean) {
    String instance = bean.getKeyProperty("instance");
    return property(bean, "application")
        + " "
        + property(bean, "name")
        + (instance == null ? "" : " " + instance);
  }

  private static String property(ObjectName bean, String key) {
    String value = String.valueOf(bean.getKeyProperty(key));
    return value.startsWith("\"") ? ObjectName.unquote(value) : value;
  }

  /// Whether some text is its whole name, or the application's.
  public boolean isCalled(String text) {
    return name.equals(text) || name.startsWith(text + " ");
  }

  public List<String> ruleNames() {
    return limits.getRules().stream().map(RateLimitsMXBean.RuleCounts::rule).toList();
  }
}
