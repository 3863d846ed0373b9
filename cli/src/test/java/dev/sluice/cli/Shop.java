package dev.sluice.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.servlet.RateLimitFilter;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import javax.management.ObjectName;
import javax.management.StandardMBean;
import org.apache.catalina.Context;
import org.apache.catalina.startup.Tomcat;
import org.apache.tomcat.util.descriptor.web.FilterDef;
import org.apache.tomcat.util.descriptor.web.FilterMap;

/// An application on Tomcat, in a JVM of its own, which ends when its input does.
record Shop(Process process, int port) implements AutoCloseable {
  static final String JAVA = Path.of(System.getProperty("java.home"), "bin", "java").toString();

  /// Like 0.1.0's MBean, it lacks what 0.2.0 added. With `-Dold=true`, `/old` has one.
  public interface OldMXBean {
    String getConfiguration();
  }

  /// Starts one with a limit on each of some context paths. With none, it has no Sluice.
  static Shop start(Path folder, List<String> jvmOptions, String... contexts) throws IOException {
    List<String> command = new ArrayList<>(List.of(JAVA, "-XX:TieredStopAtLevel=1"));
    command.addAll(jvmOptions);
    command.addAll(
        List.of("-cp", System.getProperty("java.class.path"), Shop.class.getName(), "" + folder));
    command.addAll(List.of(contexts));
    Process process =
        new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.DISCARD).start();
    return new Shop(process, Integer.parseInt(process.inputReader(UTF_8).readLine()));
  }

  String pid() {
    return "--pid=" + process.pid();
  }

  int get(String path) throws IOException {
    var url = URI.create("http://127.0.0.1:" + port + path).toURL();
    return ((HttpURLConnection) url.openConnection()).getResponseCode();
  }

  @Override
  public void close() throws IOException {
    process.getOutputStream().close();
    process.onExit().join();
  }

  static Tomcat tomcat(Path folder) {
    Tomcat tomcat = new Tomcat();
    tomcat.setBaseDir(folder.toString());
    tomcat.setSilent(true);
    tomcat.setPort(0);
    tomcat.getConnector().setProperty("address", "127.0.0.1");
    context(tomcat, "");
    return tomcat;
  }

  private static Context context(Tomcat tomcat, String path) {
    Context context = tomcat.addContext(path, null);
    Tomcat.addServlet(
            context,
            "ok",
            new HttpServlet() {
              @Override
              protected void service(HttpServletRequest request, HttpServletResponse response) {}
            })
        .addMapping("/");
    return context;
  }

  static void main(String[] arguments) throws Exception {
    Tomcat tomcat = tomcat(Path.of(arguments[0]));
    for (int i = 1; i < arguments.length; i++) {
      FilterDef filter = new FilterDef();
      filter.setFilterName("pages");
      filter.setFilter(new RateLimitFilter());
      filter.addInitParameter("limit", "100/h");
      filter.addInitParameter("lockout", "1m");
      FilterMap mapping = new FilterMap();
      mapping.setFilterName("pages");
      mapping.addURLPattern("/*");
      Context context = context(tomcat, arguments[i]);
      context.addFilterDef(filter);
      context.addFilterMap(mapping);
    }
    if (Boolean.getBoolean("old")) {
      ManagementFactory.getPlatformMBeanServer()
          .registerMBean(
              new StandardMBean((OldMXBean) () -> "limit = 1/h", OldMXBean.class, true),
              new ObjectName("dev.sluice:type=RateLimits,application=/old,name=pages"));
    }
    tomcat.start();
    IO.println(tomcat.getConnector().getLocalPort());
    IO.readln();
    System.exit(0);
  }
}
