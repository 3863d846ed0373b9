package dev.sluice.spring;

import dev.sluice.ConfigurationException;
import dev.sluice.spi.AnnotationReader;
import dev.sluice.spi.AnnotationReader.Handler;
import dev.sluice.spi.AnnotationReader.Rules;
import dev.sluice.spi.Engine;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import java.lang.reflect.AnnotatedElement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.core.MethodIntrospector;
import org.springframework.core.annotation.AnnotationAwareOrderComparator;
import org.springframework.core.annotation.MergedAnnotations;
import org.springframework.core.annotation.MergedAnnotations.SearchStrategy;
import org.springframework.http.server.PathContainer;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils.MethodFilter;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.servlet.HandlerExecutionChain;
import org.springframework.web.servlet.HandlerMapping;
import org.springframework.web.servlet.mvc.condition.PathPatternsRequestCondition;
import org.springframework.web.servlet.mvc.method.RequestMappingInfo;
import org.springframework.web.servlet.mvc.method.RequestMappingInfoHandlerMapping;
import org.springframework.web.util.ServletRequestPathUtils;
import org.springframework.web.util.pattern.PathPattern;

/// The annotations on an application's controllers. It finds a request's handler ahead of Spring
/// Security, so that they apply in the same two stages as configured rules.
final class Controllers {
  private final AnnotationReader annotations;
  private final List<HandlerMapping> mappings;
  // Only a request to one of these paths is worth looking up twice.
  private final List<PathPattern> annotatedPaths = new ArrayList<>();
  private boolean mayBeAnywhere;

  /// Declares the annotations' rules.
  ///
  /// @throws ConfigurationException if one is wrong, or is where it would do nothing
  Controllers(Engine engine, ListableBeanFactory beans) {
    annotations = new AnnotationReader(engine, RateLimit.class, NoRateLimit.class);
    mappings =
        beans.getBeansOfType(HandlerMapping.class).values().stream()
            .sorted(AnnotationAwareOrderComparator.INSTANCE)
            .toList();
    List<Map.Entry<RequestMappingInfo, HandlerMethod>> all =
        beans.getBeansOfType(RequestMappingInfoHandlerMapping.class).values().stream()
            .flatMap(mapping -> mapping.getHandlerMethods().entrySet().stream())
            .toList();
    annotations.readAll(all.stream().map(each -> handler(each.getValue())).toList());
    Set<AnnotatedElement> inForce = new HashSet<>();
    for (var each : all) {
      HandlerMethod method = each.getValue();
      if (!rulesOf(method).isEmpty()) {
        inForce.addAll(List.of(method.getBeanType(), method.getMethod()));
        PathPatternsRequestCondition paths = each.getKey().getPathPatternsCondition();
        if (paths != null) {
          annotatedPaths.addAll(paths.getPatterns());
        } else {
          mayBeAnywhere = true;
        }
      }
    }
    refuseStrays(beans, inForce);
  }

  private static Handler handler(HandlerMethod method) {
    return new Handler(method.getBeanType(), method.getMethod());
  }

  Rules rulesOf(@Nullable Object handler) {
    return handler instanceof HandlerMethod method ? annotations.read(handler(method)) : Rules.NONE;
  }

  /// The route that a request will take, unless a later filter changes it.
  Route foresee(HttpServletRequest request) {
    if ((annotatedPaths.isEmpty() && !mayBeAnywhere) || !SpringRequest.isForMvc(request)) {
      return Route.PLAIN;
    }
    HttpServletRequest trial = new Trial(request);
    try {
      PathContainer path = ServletRequestPathUtils.parseAndCache(trial).pathWithinApplication();
      if (mayBeAnywhere || annotatedPaths.stream().anyMatch(pattern -> pattern.matches(path))) {
        for (HandlerMapping mapping : mappings) {
          HandlerExecutionChain found = mapping.getHandler(trial);
          if (found != null) {
            return route(found.getHandler(), trial);
          }
        }
      }
    } catch (Exception _) {
      // Spring MVC will meet the same, such as a method that is not allowed, and answer it.
    }
    return Route.PLAIN;
  }

  /// The route of a request for which a handler has been found.
  Route route(Object handler, HttpServletRequest request) {
    Object variables = request.getAttribute(HandlerMapping.URI_TEMPLATE_VARIABLES_ATTRIBUTE);
    return new Route(rulesOf(handler), variables instanceof Map<?, ?> map ? map : Map.of());
  }

  private static void refuseStrays(ListableBeanFactory beans, Set<AnnotatedElement> inForce) {
    List<String> faults =
        Stream.of(beans.getBeanDefinitionNames())
            .flatMap(name -> Stream.ofNullable(beans.getType(name, false)))
            .map(ClassUtils::getUserClass)
            .filter(type -> !type.getName().startsWith("org.springframework."))
            .<AnnotatedElement>flatMap(type ->
                Stream.concat(
                    Stream.of(type).filter(Controllers::isLimited),
                    MethodIntrospector.selectMethods(type, (MethodFilter) Controllers::isLimited)
                        .stream()))
            .filter(element -> !inForce.contains(element))
            .distinct()
            .map(element ->
                "@RateLimit on "
                    + element
                    + ": it would limit nothing; put it directly on a controller or a request mapping, or inject RateLimits and call charge")
            .toList();
    if (!faults.isEmpty()) {
      throw new ConfigurationException(faults);
    }
  }

  private static boolean isLimited(AnnotatedElement element) {
    return MergedAnnotations.from(element, SearchStrategy.TYPE_HIERARCHY)
        .isPresent(RateLimit.class);
  }

  /// Keeps the attributes that a look-up sets from the real request.
  private static final class Trial extends HttpServletRequestWrapper {
    private final Map<String, @Nullable Object> attributes = new HashMap<>();

    Trial(HttpServletRequest request) {
      super(request);
    }

    @Override
    public @Nullable Object getAttribute(String name) {
      return attributes.containsKey(name) ? attributes.get(name) : super.getAttribute(name);
    }

    @Override
    public void setAttribute(String name, @Nullable Object value) {
      attributes.put(name, value);
    }

    @Override
    public void removeAttribute(String name) {
      attributes.put(name, null);
    }
  }
}
