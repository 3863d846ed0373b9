package dev.sluice.jaxrs;

import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.core.FeatureContext;
import jakarta.ws.rs.core.UriInfo;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All that Jakarta REST leaves to its runtimes. This class does what the standard alone allows; a
 * subclass is loaded only where its runtime runs.
 */
class Vendor {
  static Vendor of(FeatureContext context) {
    // By name, since being on the class path does not make a runtime the one in charge.
    String type = context.getClass().getName();
    if (type.startsWith("org.glassfish.jersey.")) {
      // Jersey 3.1's modules have other names than those that module-info lists.
      canUse("org.glassfish.jersey.InjectionManagerProvider");
      canUse("org.glassfish.jersey.server.ExtendedUriInfo");
      return Jersey.create(context);
    }
    if (type.startsWith("org.jboss.resteasy.")
        && canUse("org.jboss.resteasy.core.ResteasyContext")) {
      return Resteasy.create();
    }
    return new Vendor();
  }

  /** Whether an optional class is there. If so, its module is made readable. */
  static boolean canUse(String className) {
    try {
      Class<?> type = Class.forName(className, false, Vendor.class.getClassLoader());
      Vendor.class.getModule().addReads(type.getModule());
      return true;
    } catch (ClassNotFoundException | NoClassDefFoundError e) {
      return false;
    }
  }

  /** Sees to it that the installation is started and, if the runtime can tell when, closed. */
  void install(FeatureContext context, Installation installation) {
    installation.start(Home.standalone(), context.getConfiguration().getProperties(), null);
  }

  boolean knowsPeers() {
    return false;
  }

  /** The connection of the request on this thread. */
  Connection connection() {
    return Connection.HIDDEN;
  }

  /** Called as a request arrives. */
  void follow(Passage passage) {}

  /** Called before a resource method runs. */
  void expose(ContainerRequestContext request) {}

  /** Called as a response with unsettled charges leaves the filters, to end its passage in time. */
  void endWithResponse(Passage passage) {
    passage.end();
  }

  /** Called for a refusal with no body, where the runtime does not show the error page unasked. */
  void sendErrorPage(int status) {}

  /**
   * The annotations of the nearest sub-resource locator that has any.
   *
   * @param matched whether the request reached a resource method
   */
  Marks marksOfLocators(UriInfo uri, boolean matched, Catalog catalog) {
    List<Object> resources = uri.getMatchedResources();
    return matched && !resources.isEmpty()
        ? leadingTo(resources.get(0).getClass(), resources.subList(1, resources.size()), catalog)
        : leadingTo(null, resources, catalog);
  }

  /** The standard tells which objects were passed but not which locators, so all that fit count. */
  private static Marks leadingTo(@Nullable Class<?> inner, List<Object> outer, Catalog catalog) {
    if (outer.isEmpty()) {
      return Marks.NONE;
    }
    Class<?> owner = outer.get(0).getClass();
    Marks further = leadingTo(owner, outer.subList(1, outer.size()), catalog);
    return catalog.locatorsOf(owner).stream()
        .filter(locator -> inner == null || Hierarchy.located(locator).isAssignableFrom(inner))
        .map(locator -> catalog.marksOf(owner, locator))
        .map(marks -> marks.isEmpty() ? further : marks)
        .reduce(Marks::orPerhaps)
        .orElse(further);
  }
}
