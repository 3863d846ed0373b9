package dev.sluice.redis;

import java.util.ArrayList;
import java.util.List;

/// The script's reply to a call: an answer for each item, unless the call only bans or pays.
///
/// @param time when Redis ran the call, or had run it before if it is a payment
record Answers(Call call, long time, List<Answer> answers) implements Outcome {
  /// Puts the answers into the charges.
  void apply() {
    for (int i = 0; i < answers.size(); i++) {
      call.items().get(i).accept(answers.get(i), 0);
    }
  }

  /// Whether the items let their stage pass.
  boolean allowed() {
    for (int i = 0; i < answers.size(); i++) {
      Item item = call.items().get(i);
      Answer answer = answers.get(i);
      if ((!answer.fits() && !item.charge.policy().dryRun())
          || (answer.newKey() && item.guard == Item.ONLY_IF_COUNTED)) {
        return false;
      }
    }
    return true;
  }

  /// The call that gives back what this one took. It has no items if that was nothing.
  Call undo() {
    List<Item> taken = new ArrayList<>();
    if (call.action() == Call.Action.CHARGE && allowed()) {
      for (int i = 0; i < answers.size(); i++) {
        if (answers.get(i).fits()) {
          taken.add(call.items().get(i).undoing(answers.get(i)));
        }
      }
    }
    return new Call(Call.Action.UNDO, taken);
  }
}
