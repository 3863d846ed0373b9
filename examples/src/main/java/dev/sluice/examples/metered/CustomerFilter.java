package dev.sluice.examples.metered;

import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;

/// The application's authentication. It tells Sluice who is calling, and with which limits.
public final class CustomerFilter implements Filter {
  @Override
  public void doFilter(ServletRequest request, ServletResponse response, FilterChain chain)
      throws IOException, ServletException {
    Customer customer = Customer.withApiKey(((HttpServletRequest) request).getHeader("X-Api-Key"));
    if (customer == null) {
      ((HttpServletResponse) response).setStatus(401);
      return;
    }
    request.setAttribute("customer", customer.name());
    request.setAttribute("limits", customer.limits());
    chain.doFilter(request, response);
  }
}
