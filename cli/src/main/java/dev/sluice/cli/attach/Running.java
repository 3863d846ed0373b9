package dev.sluice.cli.attach;

import dev.sluice.jmx.RateLimitsMXBean;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;
import java.util.stream.Stream;
import javax.management.JMException;
import javax.management.JMX;
import javax.management.MBeanServerConnection;
import javax.management.ObjectName;

/// One filter or feature of a running application.
///
/// @param name the application's, and then its own, as in `/shop sluice`
/// @param isOld whether it is Sluice 0.1, whose MBean lacks much that the commands call
public record Running(String name, RateLimitsMXBean limits, boolean isOld) {
  /// All those of a JVM.
  public static List<Running> in(MBeanServerConnection server) throws IOException {
    List<Running> all = new ArrayList<>();
    try {
      for (ObjectName bean :
          new TreeSet<>(server.queryNames(new ObjectName("dev.sluice:type=RateLimits,*"), null))) {
        all.add(
            new Running(
                nameOf(bean),
                JMX.newMXBeanProxy(server, bean, RateLimitsMXBean.class),
                Stream.of(server.getMBeanInfo(bean).getOperations())
                    .noneMatch(operation -> operation.getName().equals("ban"))));
      }
    } catch (JMException e) {
      throw new IllegalStateException("The application gave no answer: " + e.getMessage(), e);
    }
    return all;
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
