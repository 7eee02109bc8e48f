package org.hcasim.hca.family.mthca.inspect;

import org.hcasim.hca.family.mthca.layout.Doorbell;
import org.hcasim.hca.family.mthca.layout.Generation;
import org.hcasim.hca.inspect.Annotation;

/** The fields of a doorbell. */
final class DoorbellFields {
  private DoorbellFields() {}

  static void name(Annotation store, int register, Generation generation) {
    long doorbell = store.read(0, Long.BYTES);
    boolean tavor = generation == Generation.TAVOR;
    if (register == Doorbell.SEND_REGISTER) {
      nameSend(store, doorbell, tavor);
    } else if (register == Doorbell.RECEIVE_REGISTER && tavor) {
      nameReceive(store, doorbell);
    } else if (register == Doorbell.CQ_REGISTER && tavor) {
      nameTavorCq(store, doorbell);
    } else if (register == Doorbell.CQ_REGISTER) {
      boolean solicited = Doorbell.cqCommand(doorbell) == Doorbell.ARBEL_ARM_SOLICITED;
      store.segment("CQ doorbell");
      store.field(0, 1, "sequence", String.valueOf(store.read(0, 1) >> 4));
      store.field(0, 1, "command", solicited ? "arm for solicited" : "arm for next");
      store.hex(1, 3, "cqn");
      store.decimal(4, 4, "consumer_index");
    } else {
      store.problem(generation.title() + " has no doorbell at " + Annotation.hex(register));
    }
  }

  private static void nameSend(Annotation store, long doorbell, boolean tavor) {
    store.segment("send doorbell");
    if (tavor) {
      store.field(0, 4, "first_offset", Annotation.hex(Doorbell.offset(doorbell)));
    } else {
      store.decimal(0, 1, "count");
      store.decimal(1, 2, "head");
    }
    store.field(3, 1, "first_fence", Doorbell.sendFenced(doorbell) ? "1" : "0");
    store.field(3, 1, "first_opcode", WqeFields.opcodeInWords(Doorbell.sendOpcode(doorbell)));
    store.hex(4, 3, "qpn");
    store.field(7, 1, "first_size", WqeFields.sizeInWords(doorbell));
  }

  private static void nameReceive(Annotation store, long doorbell) {
    int size = Doorbell.receiveSize(doorbell);
    store.segment(size == 0 ? "SRQ doorbell" : "receive doorbell");
    store.field(0, 4, "first_offset", Annotation.hex(Doorbell.offset(doorbell)));
    store.field(0, 4, "first_size", WqeFields.sizeInWords(size));
    store.hex(4, 3, size == 0 ? "srqn" : "qpn");
    store.field(7, 1, "count", String.valueOf(Doorbell.receiveCount(doorbell)));
  }

  private static void nameTavorCq(Annotation store, long doorbell) {
    int parameter = Doorbell.cqParameter(doorbell);
    store.segment("CQ doorbell");
    store.field(
        0,
        1,
        "command",
        switch (Doorbell.cqCommand(doorbell)) {
          case Doorbell.TAVOR_CONSUME -> "consume " + (parameter + 1);
          case Doorbell.TAVOR_ARM_NEXT -> "arm for next";
          case Doorbell.TAVOR_ARM_SOLICITED -> "arm for solicited";
          case Doorbell.TAVOR_ARM_COUNT -> "arm for " + parameter + " completions";
          default -> "unknown";
        });
    store.hex(1, 3, "cqn");
    store.hex(4, 4, "parameter");
  }
}
