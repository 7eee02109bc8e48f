package org.hcasim.lab.laws.draw;

import java.util.List;

/** The links' rate and delay, flow control, congestion control and loss. */
final class FabricKeys {
  private FabricKeys() {}

  static void draw(Draft draft) {
    Dice dice = draft.dice;
    Keys fabric = draft.top.object("fabric");
    boolean roce = fabric.set("layer", draft.layer).equals("roce");
    int most = draft.platforms.stream().mapToInt(Platform::gbps).min().orElseThrow();
    List<Integer> rates =
        roce ? List.of(10, 25, 100, 200, 400) : List.of(10, 40, 56, 100, 200, 400);
    draft.gbps = dice.pickFrom(rates.stream().filter(rate -> rate <= most).toList());
    if (dice.oneIn(draft.isSteady() ? 2 : 8)) {
      // The slowest link is the easiest to fill, which puts the wire's law to the test.
      draft.gbps = 10;
    }
    fabric.set("rate", draft.gbps + "Gbps");
    draft.mtuBytes = fabric.set("mtu", dice.pick(512, 1024, 2048, most > 10 ? 4096 : 2048));
    fabric.sometimes(3, "link_delay", "0ns", "100ns", "1us", "5us");
    fabric.sometimes(6, "switch_delay", "50ns", "1us");
    fabric.sometimes(6, "forwarding", "store_and_forward");
    fabric.sometimes(10, "extra_header", 4, 40);
    fabric.sometimes(10, "lanes", 1, 2);
    fabric.sometimes(20, "link_overhead", 0, 0.1);
    fabric.sometimes(6, "buffer", "32KiB", "64KiB");
    if (roce && !draft.isSteady() && dice.oneIn(4)) {
      fabric.set("congestion_control", "dcqcn");
      fabric.sometimes(2, "ecn.kmax", "8KiB");
      if (draft.mtuBytes == 1024) {
        fabric.set("dcqcn.byte_counter", "16KiB");
      }
    }
    if (draft.isHarsh()) {
      fabric.set("loss", dice.pick(0.0, 0.002, 0.01, 0.03));
      if (roce) {
        fabric.sometimes(4, "flow_control", "none");
      }
    }
  }

  /** After the topology, which names the links. */
  static void drawWatch(Draft draft) {
    draft
        .top
        .object("fabric")
        .sometimes(6, "watch", List.of(), List.of("a[0]"), draft.links.stream().limit(2).toList());
  }
}
