package dev.sluice.jaxrs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.Algorithm;
import dev.sluice.ConfigurationException;
import dev.sluice.internal.config.Declaration;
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

  private static Marks marks(Class<?> type, String method, Class<?>... parameters)
      throws Exception {
    return Annotations.of(type, type.getMethod(method, parameters));
  }

  private static List<String> names(Marks marks) {
    return marks.rules().stream().map(Declaration::name).toList();
  }

  @Test
  void aNameDependsOnlyOnWhereTheAnnotationIs() throws Exception {
    // These are the counters' names in Redis, so a change would reset every count.
    assertThat(names(marks(Marked.class, "repeated")))
        .containsExactly("marked.repeated.7e4353e1", "marked.repeated.7e4353e1.2");
    assertThat(names(marks(Marked.class, "repeated", int.class)))
        .containsExactly("marked.repeated.8cf2def2");
  }

  @Test
  void aNameIsSafeInAHeader() throws Exception {
    assertThat(names(marks(Marked.class, "größe$")))
        .singleElement()
        .asString()
        .matches("[a-z0-9_.]+");
  }

  @Test
  void aGenericMethodsAnnotationReachesItsImplementationAndBridgeButNoOverload() throws Exception {
    Marks declared = marks(Repository.class, "save", Object.class);
    assertThat(declared.rules()).hasSize(1);
    assertThat(marks(Names.class, "save", String.class)).isEqualTo(declared);
    assertThat(marks(Names.class, "save", Object.class)).isEqualTo(declared);
    assertThat(marks(Names.class, "save", Integer.class)).isEqualTo(Marks.NONE);
  }

  @Test
  void anInterfaceDoesNotLiftTheLimitOfAnothersMethod() throws Exception {
    assertThat(marks(Both.class, "ping")).isEqualTo(Marks.LIFTED);
    assertThat(marks(Both.class, "buy").rules()).hasSize(1);
  }

  @ParameterizedTest
  @CsvSource({
    "empty, there is no limit",
    "limitAndRule, move limit to rule.search",
    "limitedAndNot, keep one",
    "twoAlgorithms, one algorithm"
  })
  void aContradictionNamesTheMethodAndWhatToWrite(String method, String advice) {
    assertThatThrownBy(() -> marks(Marked.class, method))
        .isInstanceOf(ConfigurationException.class)
        .hasMessageContainingAll("Marked." + method + "()", advice);
  }
}
