package dev.sluice.redis;

import java.util.List;

/** The script's answer for each item of a call; none if the call only settles or bans. */
record Reply(List<Item> items, List<Answer> answers) implements Outcome {
  /** Puts the answers into the charges, and returns whether the stage was taken. */
  boolean apply() {
    boolean allowed = true;
    for (int i = 0; i < answers.size(); i++) {
      Item item = items.get(i);
      item.accept(answers.get(i), 0);
      allowed &= item.charge.allowed() && !item.charge.heldBack();
    }
    return allowed;
  }
}
