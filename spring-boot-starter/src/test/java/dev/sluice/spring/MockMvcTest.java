package dev.sluice.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.RateLimitConfig;
import dev.sluice.servlet.RateLimitFilter;
import dev.sluice.spring.shop.Pages;
import dev.sluice.spring.shop.Shop;
import jakarta.servlet.DispatcherType;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.webmvc.test.autoconfigure.AutoConfigureMockMvc;
import org.springframework.boot.webmvc.test.autoconfigure.WebMvcTest;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.test.annotation.DirtiesContext;
import org.springframework.test.context.ActiveProfiles;
import org.springframework.test.context.ContextConfiguration;
import org.springframework.test.web.servlet.assertj.MockMvcTester;

/// Sluice in an application's own tests.
class MockMvcTest {
  private static List<Integer> statuses(MockMvcTester mvc, int times, String path, String user) {
    return IntStream.range(0, times)
        .mapToObj(_ ->
            mvc.get()
                .uri(path)
                .header("Authorization", Served.basic(user, "right"))
                .exchange()
                .getResponse()
                .getStatus())
        .toList();
  }

  @Test
  void thePlainFilterStartsThoughMockMvcGivesItNoMapping() {
    RateLimitFilter filter = new RateLimitFilter(RateLimitConfig.builder().limit("1/min").build());
    MockMvcTester mvc =
        MockMvcTester.of(
            List.of(new Plain()),
            setUp ->
                setUp
                    .addFilter(filter, "limit", Map.of(), EnumSet.of(DispatcherType.REQUEST), "/*")
                    .build());
    try {
      assertThat(statuses(mvc, 2, "/", "ann")).containsExactly(200, 429);
    } finally {
      filter.destroy();
    }
  }

  @Nested
  @Tag("slow")
  @SpringBootTest(classes = Shop.class)
  @AutoConfigureMockMvc
  @ActiveProfiles("shop")
  @DirtiesContext
  class WholeApplication {
    @Test
    void isLimited(@Autowired MockMvcTester mvc) {
      assertThat(statuses(mvc, 3, "/api/orders", "ann")).containsExactly(200, 200, 429);
      assertThat(statuses(mvc, 1, "/api/orders", "bob")).containsExactly(200);
      assertThat(statuses(mvc, 3, "/search", "bob")).containsExactly(200, 200, 429);
      assertThat(statuses(mvc, 1, "/", "bob")).containsExactly(429);
      assertThat(statuses(mvc, 1, "/open/door", "bob")).containsExactly(200);
    }
  }

  @Nested
  @Tag("slow")
  @SpringBootTest(classes = Shop.class, webEnvironment = SpringBootTest.WebEnvironment.RANDOM_PORT)
  @AutoConfigureMockMvc
  @ActiveProfiles("shop")
  @DirtiesContext
  class WithARealPort {
    @Test
    void bothWaysInShareTheCounts(
        @Autowired MockMvcTester mvc, @Autowired ConfigurableApplicationContext context) {
      assertThat(statuses(mvc, 1, "/search", "ann")).containsExactly(200);
      assertThat(new Served(context).statuses(2, "/search")).containsExactly(200, 429);
    }
  }

  @Nested
  @Tag("slow")
  @WebMvcTest
  @ContextConfiguration(classes = Pages.class)
  @ActiveProfiles("shop")
  class WebSlice {
    @Test
    void hasNoLimits(@Autowired MockMvcTester mvc) {
      assertThat(statuses(mvc, 8, "/search", "ann")).containsOnly(200);
    }
  }
}
