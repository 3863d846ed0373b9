package dev.sluice.spring.shop;

import dev.sluice.servlet.RateLimitFilter;
import dev.sluice.spring.NoRateLimit;
import dev.sluice.spring.RateLimit;
import jakarta.servlet.http.HttpServletRequest;
import java.util.concurrent.Callable;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.servlet.ModelAndView;

@RestController
public class Pages {
  @GetMapping({"/", "/api/orders", "/files/**", "/open/but-this"})
  String page() {
    return Thread.currentThread().isVirtual() ? "virtual" : "platform";
  }

  @GetMapping("/open/*")
  @NoRateLimit
  String open(HttpServletRequest request) {
    return RateLimitFilter.limits(request).clientAddress();
  }

  @GetMapping("/reports")
  @RateLimit(value = "1/min", unless = "query:cached is yes")
  String report() {
    return "report";
  }

  @GetMapping("/search")
  @RateLimit("2/min")
  String search() {
    return "found";
  }

  @GetMapping("/old-search")
  ModelAndView oldSearch() {
    return new ModelAndView("forward:/search");
  }

  @GetMapping("/products/{id}")
  @RateLimit(value = "1/min", key = "path:id")
  String product() {
    return "product";
  }

  @GetMapping("/slow")
  @RateLimit("2/min")
  Callable<String> slow() {
    return () -> "later";
  }

  @GetMapping({"/export.csv", "/export.pdf"})
  @RateLimit(rule = "exports")
  String export() {
    return "export";
  }

  @PostMapping("/invite")
  @RateLimit(value = "1/min", key = "form:name")
  String invite(@RequestParam String name) {
    return name;
  }

  @RestController
  @RateLimit(value = "1/min", key = "user")
  public static class Account {
    @GetMapping({"/account/name", "/account/mail"})
    String detail() {
      return "detail";
    }

    @GetMapping("/account/logo")
    @NoRateLimit
    String logo() {
      return "logo";
    }
  }
}
