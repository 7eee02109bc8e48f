package org.hcasim.lab.laws.draw;

/** Links that fail or slow down, hosts that stop polling, and a time limit. */
final class FaultKeys {
  private FaultKeys() {}

  static void draw(Draft draft) {
    Dice dice = draft.dice;
    if (draft.isSteady() || !dice.oneIn(draft.isHarsh() ? 3 : 8)) {
      return;
    }
    double atNs = draft.lengthNs * dice.pick(0.1, 0.5, 0.9, 1000.0);
    String kind = dice.pick("slow", "pause", "stop", "down", "down", "limit");
    if (kind.equals("limit")) {
      draft.top.set("time_limit", Draft.time(atNs));
    } else if (kind.equals("pause") || kind.equals("stop") || draft.links.isEmpty()) {
      Keys fault = fault(draft, atNs, "host", dice.pick("a[0]", "b[0]"), "stop_polling");
      if (!kind.equals("stop")) {
        fault.set("duration", dice.pick("5us", "200us"));
      }
    } else if (kind.equals("slow") || !draft.isHarsh()) {
      // The slowest link that is drawn is one of three uplinks that share a quarter of 10 Gb/s.
      fault(draft, atNs, "link", dice.pickFrom(draft.links), "slow").set("rate", "800Mbps");
    } else {
      String link = dice.pickFrom(draft.links);
      fault(draft, atNs, "link", link, "down");
      if (!dice.oneIn(3)) {
        fault(draft, atNs + 50_000, "link", link, "up");
      }
      draft.top.set("fabric.reroute_delay", dice.pick("10us", "1ms"));
    }
  }

  private static Keys fault(Draft draft, double atNs, String key, String target, String action) {
    Keys fault = draft.top.append("faults");
    fault.set("at", Draft.time(atNs));
    fault.set(key, target);
    fault.set("action", action);
    return fault;
  }
}
