package dev.sluice;

import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The response to a refused request.
 *
 * @param status the HTTP status
 * @param headers sent beside the limit headers
 * @param contentType the body's media type
 * @param body sent as UTF-8; null hands over to the application's error page
 */
public record Refusal(
    int status, Map<String, String> headers, String contentType, @Nullable String body) {
  /** Checks that the status is one, and that no header can break out of its line. */
  public Refusal {
    if (status < 200 || status > 599) {
      throw new IllegalArgumentException("a refusal's status is from 200 to 599, not " + status);
    }
    headers = Map.copyOf(headers);
    checkHeader(contentType);
    for (Map.Entry<String, String> header : headers.entrySet()) {
      checkHeader(header.getKey());
      checkHeader(header.getValue());
    }
  }

  /** The same refusal with another status. */
  public Refusal withStatus(int status) {
    return new Refusal(status, headers, contentType, body);
  }

  /** The same refusal with another body. */
  public Refusal withBody(String contentType, String body) {
    return new Refusal(status, headers, contentType, body);
  }

  /** The same refusal with a header added or replaced. */
  public Refusal withHeader(String name, String value) {
    Map<String, String> more = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    more.putAll(headers);
    more.put(name, value);
    return new Refusal(status, more, contentType, body);
  }

  private static void checkHeader(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) < ' ' || text.charAt(i) > '~') {
        throw new IllegalArgumentException("a header holds only printable ASCII");
      }
    }
  }
}
