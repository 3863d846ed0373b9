package dev.sluice.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.examples.harness.Deploying;
import dev.sluice.examples.harness.Running;
import dev.sluice.examples.recipes.SpringBootApp;
import org.junit.jupiter.api.Test;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;

class SpringBootTest extends Deploying {
  @Test
  void aFilterRegistrationBeanLimitsAController() {
    ConfigurableApplicationContext context =
        SpringApplication.run(SpringBootApp.class, "--server.port=0", "--server.address=127.0.0.1");
    app =
        new Running(
            context.getEnvironment().getRequiredProperty("local.server.port", Integer.class),
            "",
            context);
    assertThat(app.statuses(4, "/hello")).containsExactly(200, 200, 200, 429);
  }
}
