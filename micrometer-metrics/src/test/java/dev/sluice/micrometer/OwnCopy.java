package dev.sluice.micrometer;

import dev.sluice.RateLimitListener;
import java.net.URL;
import java.net.URLClassLoader;

/** Loads this module again, as a second web application would, on the same Micrometer. */
final class OwnCopy extends URLClassLoader {
  OwnCopy() {
    super(
        new URL[] {RateLimitMetrics.class.getProtectionDomain().getCodeSource().getLocation()},
        OwnCopy.class.getClassLoader());
  }

  RateLimitListener newMetrics() throws ReflectiveOperationException {
    return loadClass(RateLimitMetrics.class.getName())
        .asSubclass(RateLimitListener.class)
        .getConstructor()
        .newInstance();
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    if (!name.startsWith(OwnCopy.class.getPackageName())) {
      return super.loadClass(name, resolve);
    }
    Class<?> loaded = findLoadedClass(name);
    return loaded != null ? loaded : findClass(name);
  }
}
