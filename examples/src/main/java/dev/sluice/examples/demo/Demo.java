package dev.sluice.examples.demo;

import dev.sluice.examples.jersey.ShopApplication;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import org.eclipse.jetty.ee11.servlet.ServletContextHandler;
import org.eclipse.jetty.ee11.webapp.WebAppContext;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.handler.ContextHandlerCollection;
import org.glassfish.jersey.servlet.ServletContainer;

/**
 * Serves the example WAR and the Jersey example on Jetty, on loopback only, and prints what to try.
 */
public final class Demo {
  // Held, because the logging framework forgets the level of a logger that nobody holds.
  private static final java.util.logging.Logger JETTY_LOG =
      java.util.logging.Logger.getLogger("org.eclipse.jetty");

  private static final String TO_TRY =
      """

      Sluice is running at URL. Try these, and stop it with Ctrl-C.

        # The headers of one response
        curl -i URL/token-bucket

        # 200s, then 429s
        curl -s -o /dev/null -w '%{http_code} %header{x-ratelimit-remaining} left\\n' 'URL/token-bucket?[1-7]'
        curl -s -o /dev/null -w '%{http_code} %header{x-ratelimit-remaining} left\\n' 'URL/sliding-window?[1-7]'

        # Six at once: four leave a second apart, and two are refused
        curl -s --no-progress-meter -Z --parallel-immediate -o /dev/null -w '%{http_code} after %{time_total} s\\n' 'URL/leaky-bucket?[1-6]'

        # Three for each key, and ten for the address whatever the key
        curl -s -o /dev/null -w '%{http_code}\\n' -H 'X-Api-Key: alice' 'URL/api-key?[1-4]'

        # Jersey: three a minute by an annotation, two for each product, and no limit at all
        curl -s -o /dev/null -w '%{http_code} %header{x-ratelimit-remaining} left\\n' 'URL/jersey/products?[1-4]'
        curl -s -o /dev/null -w '%{http_code} %{url}\\n' 'URL/jersey/products/{1,1,1,2}'
        curl -i URL/jersey/products/health
      """;

  private Demo() {}

  /** Takes the WAR's path and the port. */
  public static void main(String[] args) throws Exception {
    JETTY_LOG.setLevel(java.util.logging.Level.WARNING);
    Server server = start(Path.of(args[0]), Integer.parseInt(args[1]));
    System.out.println(TO_TRY.replace("URL", "http://127.0.0.1:" + server.getURI().getPort()));
    server.join();
  }

  /** Starts the server; port 0 takes any free one. */
  public static Server start(Path war, int port) throws Exception {
    WebAppContext webApp = new WebAppContext(war.toString(), "/");
    webApp.setThrowUnavailableOnStartupException(true);
    ServletContextHandler jersey = new ServletContextHandler("/jersey");
    jersey.addServlet(new ServletContainer(new ShopApplication()), "/*").setInitOrder(1);
    Server server = new Server(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
    server.setHandler(new ContextHandlerCollection(webApp, jersey));
    server.start();
    return server;
  }
}
