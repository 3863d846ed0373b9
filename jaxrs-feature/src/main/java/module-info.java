/** Sluice as a Jakarta REST feature. */
module dev.sluice.jaxrs {
  requires static org.jspecify;
  requires static jakarta.annotation;
  requires static jakarta.servlet;
  requires static org.eclipse.jetty.server;
  requires static org.glassfish.grizzly.http.server;
  requires static org.glassfish.jersey.core.common;
  requires static org.glassfish.jersey.core.server;
  requires static org.jboss.resteasy.core;
  requires static org.jboss.resteasy.spi;
  requires transitive dev.sluice;
  requires transitive jakarta.ws.rs;

  exports dev.sluice.jaxrs;

  // Runtimes inspect the filters for fields to inject.
  opens dev.sluice.jaxrs;
}
