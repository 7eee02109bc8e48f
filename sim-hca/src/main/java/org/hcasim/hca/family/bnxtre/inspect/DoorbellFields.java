package org.hcasim.hca.family.bnxtre.inspect;

import java.util.List;
import org.hcasim.hca.family.bnxtre.layout.Doorbell;
import org.hcasim.hca.inspect.Annotation;

/** The fields of a doorbell. */
final class DoorbellFields {
  private static final List<String> TYPES =
      List.of(
          "SQ",
          "RQ",
          "SRQ",
          "arm SRQ",
          "CQ consumed",
          "arm CQ for solicited",
          "arm CQ",
          "enable arming of a CQ",
          "enable arming of an SRQ",
          "CQ resize seen",
          "notification queue consumed",
          "arm notification queue",
          "push start",
          "push end",
          "unknown",
          "null");

  private DoorbellFields() {}

  static void name(Annotation store, int offset) {
    if (store.lengthBytes() != Long.BYTES) {
      store.note("A copy of the WQE, in push buffer " + offset / Doorbell.PUSH_BUFFER_BYTES + ".");
      return;
    }
    long doorbell = store.read(0, Long.BYTES);
    int type = Doorbell.type(doorbell);
    store.decimal(0, 3, type == Doorbell.ARM_SRQ ? "limit" : "index");
    if (type == Doorbell.PUSH_START || type == Doorbell.PUSH_END) {
      store.field(3, 1, "push page", String.valueOf(Doorbell.pushPage(doorbell)));
    } else {
      store.field(3, 1, "epoch", String.valueOf(Doorbell.epoch(doorbell)));
    }
    store.field(4, 3, "queue number", String.valueOf(Doorbell.number(doorbell)));
    store.field(7, 1, "type", TYPES.get(type));
  }
}
