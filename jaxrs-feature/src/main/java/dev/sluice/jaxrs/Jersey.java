package dev.sluice.jaxrs;

import jakarta.ws.rs.core.FeatureContext;
import jakarta.ws.rs.core.UriInfo;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.glassfish.jersey.InjectionManagerProvider;
import org.glassfish.jersey.internal.inject.InjectionManager;
import org.glassfish.jersey.server.ExtendedUriInfo;
import org.glassfish.jersey.server.model.Invocable;
import org.glassfish.jersey.server.model.ResourceMethod;
import org.glassfish.jersey.server.monitoring.ApplicationEvent;
import org.glassfish.jersey.server.monitoring.ApplicationEventListener;
import org.glassfish.jersey.server.monitoring.RequestEvent;
import org.glassfish.jersey.server.monitoring.RequestEventListener;
import org.jspecify.annotations.Nullable;

/** Jersey 3.1 and 4. */
final class Jersey extends Vendor {
  private final InjectionManager injector;
  private volatile JerseyServers.@Nullable Server server;

  private Jersey(InjectionManager injector) {
    this.injector = injector;
  }

  static Vendor create(FeatureContext context) {
    return new Jersey(InjectionManagerProvider.getInjectionManager(context));
  }

  @Override
  void install(FeatureContext context, Installation installation) {
    context.register(new Lifecycle(installation));
  }

  @Override
  boolean knowsPeers() {
    return server != null;
  }

  @Override
  Connection connection() {
    JerseyServers.Server known = server;
    return known == null ? Connection.HIDDEN : known.connections().get();
  }

  /** {@link JerseyRequest} ends it, once the body is written. */
  @Override
  void endWithResponse(Passage passage) {}

  @Override
  Marks marksOfLocators(UriInfo uri, boolean matched, Catalog catalog) {
    // Both lists run from the innermost to the root.
    List<ResourceMethod> locators = ((ExtendedUriInfo) uri).getMatchedResourceLocators();
    List<Object> resources = uri.getMatchedResources();
    int owner = resources.size() - locators.size();
    for (ResourceMethod locator : locators) {
      Invocable code = locator.getInvocable();
      Class<?> type = Hierarchy.classOf(resources, owner++, code.getHandler().getHandlerClass());
      Marks marks = catalog.marksOf(type, code.getHandlingMethod());
      if (!marks.isEmpty()) {
        return marks;
      }
    }
    return Marks.NONE;
  }

  /** Starts as Jersey's last step, since Jersey tells nobody when an earlier one fails. */
  private final class Lifecycle implements ApplicationEventListener {
    private final Installation installation;

    Lifecycle(Installation installation) {
      this.installation = installation;
    }

    @Override
    public void onEvent(ApplicationEvent event) {
      switch (event.getType()) {
        case INITIALIZATION_APP_FINISHED -> start(event);
        case DESTROY_FINISHED -> installation.close();
        default -> {}
      }
    }

    private void start(ApplicationEvent event) {
      Optional<JerseyServers.Server> found = JerseyServers.find(injector);
      server = found.orElse(null);
      List<Class<?>> resources = new ArrayList<>();
      event
          .getResourceModel()
          .getResources()
          .forEach(root -> resources.addAll(root.getHandlerClasses()));
      resources.addAll(event.getRegisteredClasses());
      event.getRegisteredInstances().forEach(instance -> resources.add(instance.getClass()));
      installation.start(
          found.map(JerseyServers.Server::home).orElseGet(Home::standalone),
          event.getResourceConfig().getProperties(),
          resources);
    }

    @Override
    public RequestEventListener onRequest(RequestEvent start) {
      return new JerseyRequest();
    }
  }
}
