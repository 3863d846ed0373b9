package dev.sluice.jaxrs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.Algorithm;
import dev.sluice.ConfigurationException;
import dev.sluice.internal.annotation.Annotations;
import dev.sluice.spi.AnnotationReader.Rules;
import dev.sluice.spi.DeclaredRule;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AnnotationsTest {
  interface Repository<T> {
    @RateLimit("1/min")
    void save(T item);
  }

  static class Names implements Repository<String> {
    @Override
    public void save(String item) {}

    public void save(Integer unrelated) {}
  }

  @NoRateLimit
  interface Health {
    void ping();
  }

  @RateLimit("2/min")
  interface Shop {
    void buy();
  }

  abstract static class Both implements Health, Shop {}

  interface Marked {
    @RateLimit("1/min")
    @RateLimit("1/min")
    void repeated();

    @RateLimit("1/min")
    void repeated(int overload);

    @RateLimit("1/min")
    @SuppressWarnings("UnicodeInCode")
    void größe$();

    @RateLimit
    void empty();

    @RateLimit(value = "1/min", rule = "search")
    void limitAndRule();

    @RateLimit("1/min")
    @NoRateLimit
    void limitedAndNot();

    @RateLimit(
        value = "1/min",
        algorithm = {Algorithm.TOKEN_BUCKET, Algorithm.LEAKY_BUCKET})
    void twoAlgorithms();
  }

  private static Rules rules(Class<?> type, String method, Class<?>... parameters)
      throws Exception {
    return new Annotations(RateLimit.class, NoRateLimit.class)
        .nearest(type, type.getMethod(method, parameters));
  }

  private static List<String> names(Rules rules) {
    return rules.declared().stream().map(DeclaredRule::name).toList();
  }

  @Test
  void aNameDependsOnlyOnWhereTheAnnotationIs() throws Exception {
    // These are the counters' names in Redis, so a change would reset every count.
    assertThat(names(rules(Marked.class, "repeated")))
        .containsExactly("marked.repeated.7e4353e1", "marked.repeated.7e4353e1.2");
    assertThat(names(rules(Marked.class, "repeated", int.class)))
        .containsExactly("marked.repeated.8cf2def2");
  }

  @Test
  void aNameIsSafeInAHeader() throws Exception {
    assertThat(names(rules(Marked.class, "größe$")))
        .singleElement()
        .asString()
        .matches("[a-z0-9_.]+");
  }

  @Test
  void aGenericMethodsAnnotationReachesItsImplementationAndBridgeButNoOverload() throws Exception {
    Rules declared = rules(Repository.class, "save", Object.class);
    assertThat(declared.declared()).hasSize(1);
    assertThat(rules(Names.class, "save", String.class)).isEqualTo(declared);
    assertThat(rules(Names.class, "save", Object.class)).isEqualTo(declared);
    assertThat(rules(Names.class, "save", Integer.class)).isEqualTo(Rules.NONE);
  }

  @Test
  void anInterfaceDoesNotLiftTheLimitOfAnothersMethod() throws Exception {
    assertThat(rules(Both.class, "ping")).isEqualTo(new Rules(List.of(), true));
    assertThat(rules(Both.class, "buy").declared()).hasSize(1);
  }

  @ParameterizedTest
  @CsvSource({
    "empty, there is no limit",
    "limitAndRule, move limit to rule.search",
    "limitedAndNot, keep one",
    "twoAlgorithms, one algorithm"
  })
  void aContradictionNamesTheMethodAndWhatToWrite(String method, String advice) {
    assertThatThrownBy(() -> rules(Marked.class, method))
        .isInstanceOf(ConfigurationException.class)
        .hasMessageContainingAll("Marked." + method + "()", advice);
  }
}
