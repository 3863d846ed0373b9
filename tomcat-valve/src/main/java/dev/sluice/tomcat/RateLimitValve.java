package dev.sluice.tomcat;

import static java.util.Objects.requireNonNull;

import dev.sluice.ConfigurationException;
import dev.sluice.RateLimitConfig;
import dev.sluice.servlet.FilterPass;
import dev.sluice.servlet.RateLimitInitializer;
import dev.sluice.spi.AnnotationReader.Rules;
import dev.sluice.spi.Engine;
import dev.sluice.spi.Stage;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.apache.catalina.Authenticator;
import org.apache.catalina.Container;
import org.apache.catalina.Context;
import org.apache.catalina.LifecycleException;
import org.apache.catalina.connector.Request;
import org.apache.catalina.connector.Response;
import org.apache.catalina.valves.ValveBase;
import org.jspecify.annotations.Nullable;

/// Limits requests ahead of Tomcat's own FORM and BASIC logins. On a `Host` or an `Engine` it keeps
/// one count for all of their applications.
///
/// ```xml
/// <Valve className="dev.sluice.tomcat.RateLimitValve" config="conf/sluice.properties"/>
/// ```
///
/// Rules that need a user, a role or an attribute apply later, behind each application's filters.
public class RateLimitValve extends ValveBase {
  private final RateLimitConfig code;
  private final LateStage lateStage = new LateStage(this);
  private final Map<String, Object> attributes = new ConcurrentHashMap<>();
  private @Nullable String config;
  private volatile @Nullable Engine engine;

  /// Creates a Valve with no settings in code.
  public RateLimitValve() {
    this(RateLimitConfig.builder().build());
  }

  /// Creates a Valve with settings in code, which override those of its file.
  public RateLimitValve(RateLimitConfig code) {
    super(true);
    this.code = requireNonNull(code);
  }

  /// The properties file to read.
  public @Nullable String getConfig() {
    return config;
  }

  /// Names the properties file: a path, absolute or from `CATALINA_BASE`, or `classpath:name`. On a
  /// `Context` it may be `/WEB-INF/name` too.
  public void setConfig(String config) {
    this.config = config;
  }

  @Override
  public void setContainer(@Nullable Container container) {
    super.setContainer(container);
    if (container != null) {
      lateStage.follow(container);
    }
  }

  @Override
  protected void startInternal() throws LifecycleException {
    if (Stream.of(container.getPipeline().getValves())
        .takeWhile(valve -> !equals(valve))
        .anyMatch(Authenticator.class::isInstance)) {
      throw new LifecycleException(
          "RateLimitValve would see no failed login; declare it above the authenticator's Valve");
    }
    if (config == null && code.settings().isEmpty()) {
      throw new LifecycleException(
          "RateLimitValve has no rules; name their file, as in config=\"conf/sluice.properties\"");
    }
    try {
      engine = Engine.start(placeIn(container), code);
    } catch (ConfigurationException e) {
      throw new LifecycleException(e.getMessage());
    }
    if (container instanceof Context context
        && String.valueOf(config).endsWith("WEB-INF/sluice.properties")) {
      context.getServletContext().setAttribute(RateLimitInitializer.FILE_IS_READ, true);
    }
    super.startInternal();
  }

  @Override
  protected void stopInternal() throws LifecycleException {
    super.stopInternal();
    if (engine != null) {
      engine.close();
    }
  }

  @Override
  public void invoke(Request request, Response response) throws IOException, ServletException {
    // Tomcat calls its Valves again for an asynchronous dispatch, and for a request that it
    // rejects.
    if (request.isAsync() || response.isError()) {
      getNext().invoke(request, response);
      return;
    }
    AtomicBoolean passed = new AtomicBoolean();
    pass(
        lateStage.isIn(request.getContext()) ? Stage.BEFORE_AUTH : Stage.AFTER_AUTH,
        new ValveRequest(request, container),
        response.getResponse(),
        (_, _) -> {
          passed.set(true);
          getNext().invoke(request, response);
        });
    // A Host shows an error page on the way in: it sees the error, and leaves the application out.
    if (!passed.get() && response.isErrorReportRequired() && !(container instanceof Context)) {
      getNext().invoke(request, response);
    }
  }

  TomcatDeployment placeIn(Container place) {
    return new TomcatDeployment(place, config, attributes);
  }

  void pass(Stage stage, TomcatRequest view, HttpServletResponse response, FilterChain chain)
      throws IOException, ServletException {
    FilterPass.run(
        requireNonNull(engine, "the Valve has not started"),
        stage,
        Rules.NONE,
        view,
        response,
        chain);
  }
}
