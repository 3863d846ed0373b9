package dev.sluice.spring;

import dev.sluice.spi.Stage;
import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.util.function.SingletonSupplier;

/// One of the two stages. Boot makes filters before most other beans, so it looks the rest up
/// later.
final class StageFilter implements Filter {
  private final Stage stage;
  private final SingletonSupplier<Stages> stages;

  StageFilter(Stage stage, ObjectProvider<Stages> stages) {
    this.stage = stage;
    this.stages = SingletonSupplier.of(stages::getObject);
  }

  @Override
  public void doFilter(ServletRequest request, ServletResponse response, FilterChain chain)
      throws IOException, ServletException {
    stages
        .obtain()
        .pass(stage, (HttpServletRequest) request, (HttpServletResponse) response, chain);
  }
}
