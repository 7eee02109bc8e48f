package org.hcasim.lab.laws.draw;

import java.util.List;

/** What an operator tunes in a fabric: lanes, thresholds, and the constants of DCQCN. */
final class SwitchKeys {
  private SwitchKeys() {}

  static void draw(Draft draft) {
    Dice dice = draft.dice;
    Keys fabric = draft.top.object("fabric");
    if (fabric.has("oversubscription") && dice.oneIn(6)) {
      fabric.json.remove("oversubscription");
      fabric.set("uplink_rate", dice.pick("10Gbps", "100Gbps"));
    }
    fabric.sometimes(30, "forwarding", "cut_through");
    if (fabric.number("lanes", 8) > 1) {
      fabric.sometimes(8, "sl_to_lane", List.of(1, 0, 0, 1), List.of(0, 0, 0, 0));
    }
    if (draft.isHarsh() && fabric.has("links") && dice.oneIn(3)) {
      fabric.last("links").set("loss", dice.pick(0.0, 0.02));
    }
    if (draft.layer.equals("ib")) {
      fabric.sometimes(20, "flow_control", "credit");
      return;
    }
    if (dice.oneIn(8)) {
      // With room for the headers, and too little for the next MTU.
      fabric.json.remove("mtu");
      fabric.set("ethernet_mtu", draft.mtuBytes + 200);
    }
    if (!fabric.has("buffer") && !fabric.has("flow_control") && dice.oneIn(4)) {
      fabric.sometimes(3, "flow_control", "pfc");
      fabric.set("pfc.xoff", dice.pick("12KiB", "64KiB"));
      fabric.sometimes(2, "pfc.xon", 0, "10KiB");
      fabric.sometimes(3, "pfc.headroom", "8MiB");
    }
    if (fabric.text("congestion_control").equals("dcqcn")) {
      dcqcn(fabric);
    }
  }

  private static void dcqcn(Keys fabric) {
    fabric.sometimes(3, "ecn.kmin", 0, "1KiB");
    fabric.sometimes(3, "ecn.pmax", 0.2, 1);
    fabric.sometimes(4, "dcqcn.g", 0.06, 1);
    fabric.sometimes(4, "dcqcn.alpha_period", "200ns", "55us");
    fabric.sometimes(4, "dcqcn.cnp_interval", "0ns", "50us");
    fabric.sometimes(4, "dcqcn.decrease_period", "0ns", "50us");
    fabric.sometimes(4, "dcqcn.increase_period", "2us", "55us");
    fabric.sometimes(4, "dcqcn.fast_recovery_steps", 0, 5);
    fabric.sometimes(4, "dcqcn.additive_increase", "40Mbps", "1Gbps");
    fabric.sometimes(4, "dcqcn.hyper_increase", "400Mbps", "5Gbps");
    fabric.sometimes(4, "dcqcn.min_rate", "100Mbps", "2Gbps");
    fabric.sometimes(4, "dcqcn.clamp_target", true);
  }
}
