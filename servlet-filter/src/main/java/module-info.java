/** Sluice as a Jakarta Servlet filter. */
module dev.sluice.servlet {
  requires static org.jspecify;
  requires transitive dev.sluice;
  requires transitive jakarta.servlet;

  exports dev.sluice.servlet;

  provides jakarta.servlet.ServletContainerInitializer with
      dev.sluice.servlet.RateLimitInitializer;
}
