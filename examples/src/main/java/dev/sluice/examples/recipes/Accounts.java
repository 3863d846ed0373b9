package dev.sluice.examples.recipes;

import java.text.Normalizer;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Stands for the application's own accounts. */
public final class Accounts {
  private static final Map<String, String> PASSWORDS =
      Map.of("alice", "wonderland", "bob", "builder");

  private Accounts() {}

  /** One spelling for each account, so that case and spaces earn no fresh allowance. */
  public static String canonical(@Nullable String name) {
    String composed = Normalizer.normalize(Objects.toString(name, ""), Normalizer.Form.NFKC);
    return composed.replaceAll("[\\s\\p{Z}\\p{C}]", "").toLowerCase(Locale.ROOT);
  }

  /** Whether a password is that of the account with a canonical name. */
  public static boolean verify(String name, @Nullable String password) {
    return password != null && password.equals(PASSWORDS.get(name));
  }
}
