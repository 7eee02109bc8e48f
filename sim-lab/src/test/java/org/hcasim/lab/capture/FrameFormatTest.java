package org.hcasim.lab.capture;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.hcasim.core.Scheduler;
import org.hcasim.hca.device.frame.FrameFormat;
import org.hcasim.hca.device.wire.BthOperation;
import org.hcasim.hca.device.wire.BthService;
import org.hcasim.hca.device.wire.RdmaPacket;
import org.hcasim.lab.capture.Tshark.Frame;
import org.hcasim.lab.workload.Runs;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Single frames, as tshark decodes them and as Scapy builds them. */
class FrameFormatTest {
  /** Wireshark 4.0 decodes only the BTH of an XRC packet. */
  private static final int FIRST_XRC_OPCODE = 0xa0;

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({"roce, 0, 58", "roce, 24, 82", "ib, 0, 26", "ib, 40, 66"})
  void tsharkFindsTheHeadersOfEveryOpcode(String layer, int extraHeader, int fixedBytes)
      throws Exception {
    FrameFormat format = format("fabric.layer=" + layer, "fabric.extra_header=" + extraHeader);
    List<RdmaPacket> packets = everyOpcode(layer.equals("roce"));
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    file.writeBytes(PcapngBlocks.sectionHeader());
    file.writeBytes(PcapngBlocks.interfaceDescription("link", format.linkType()));
    packets.forEach(
        packet -> file.writeBytes(PcapngBlocks.packet(0, 0, format.frame(packet, 0), "")));

    List<Frame> frames = Tshark.read(file.toByteArray(), folder);

    assertThat(frames)
        .hasSize(layer.equals("roce") ? 61 : 60)
        .noneMatch(frame -> frame.has("_ws.malformed"));
    for (int i = 0; i < frames.size(); i++) {
      Frame frame = frames.get(i);
      RdmaPacket sent = packets.get(i);
      int padBytes = -sent.payloadBytes & 3;
      assertThat(frame.number("bth.opcode")).isEqualTo(sent.bthOpcode());
      assertThat(frame.number("bth.psn")).isEqualTo(sent.psn);
      assertThat(frame.number("bth.destqp")).isEqualTo(0x123456);
      assertThat(frame.number("bth.padcnt")).isEqualTo(padBytes);
      assertThat(frame.number("frame.len"))
          .isEqualTo(fixedBytes + sent.extensionBytes + sent.payloadBytes + padBytes);
      if (layer.equals("ib")) {
        assertThat(4 * frame.number("lrh.pktlen") + 2).isEqualTo(frame.number("frame.len"));
      }
    }
    assertThat(opcodesWith(frames, "reth.dmalen", "70000"))
        .containsExactly(0x06L, 0x0aL, 0x0bL, 0x0cL, 0x26L, 0x2aL, 0x2bL);
    assertThat(opcodesWith(frames, "immdt", "0a0b0c0d"))
        .containsExactly(0x03L, 0x05L, 0x09L, 0x0bL, 0x23L, 0x25L, 0x29L, 0x2bL, 0x65L);
    assertThat(opcodesWith(frames, "ieth", "0a0b0c0d")).containsExactly(0x16L, 0x17L);
    assertThat(opcodesWith(frames, "aeth.msn", "77"))
        .containsExactly(0x0dL, 0x0fL, 0x10L, 0x11L, 0x12L);
    assertThat(opcodesWith(frames, "deth.srcqp", "0x00000321")).containsExactly(0x64L, 0x65L);
    assertThat(opcodesWith(frames, "atomiceth.cmpdt", "5")).containsExactly(0x13L);
    assertThat(opcodesWith(frames, "atomiceth.swapdt", "6")).containsExactly(0x13L);
    assertThat(opcodesWith(frames, "atomiceth.swapdt", "5")).containsExactly(0x14L);
    assertThat(opcodesWith(frames, "atomicacketh.origremdt", "9")).containsExactly(0x12L);
  }

  /** The expected bytes are those that Scapy 2.5 builds from the same fields. */
  @Test
  void aRoceFrameAndItsIcrcAreThoseOfAnotherImplementation() {
    FrameFormat format = format("fabric.congestion_control=dcqcn");
    String frame =
        HexFormat.of()
            .formatHex(format.frame(packet(BthService.RC, BthOperation.WRITE_ONLY, 1), 0));

    assertThat(frame)
        .isEqualTo(
            "02000000000202000000000108004502004c000040004011269d0a0000010a000002c00012b700380000"
                + "0a70ffff00123456000000010000000000000000000000000001117000000000000000000000000000000000"
                + "b5d02554");
  }

  private static List<RdmaPacket> everyOpcode(boolean withCnp) {
    List<RdmaPacket> packets = new ArrayList<>();
    for (BthService service : BthService.values()) {
      for (BthOperation operation : BthOperation.values()) {
        RdmaPacket packet = packet(service, operation, 0xfffff0 + packets.size());
        int code = packet.bthOpcode() & 0x1f;
        boolean exists =
            operation == BthOperation.CNP
                ? withCnp && service == BthService.RC
                : switch (service) {
                  case RC, XRC -> true;
                  case UC -> code <= 0x0b;
                  case UD -> code == 0x04 || code == 0x05;
                };
        if (exists) {
          packets.add(packet);
        }
      }
    }
    return packets;
  }

  private static RdmaPacket packet(BthService service, BthOperation operation, long psn) {
    RdmaPacket packet =
        new RdmaPacket() {
          @Override
          protected void dueAtEndpoint() {}

          @Override
          public void dropped(Scheduler where) {}
        };
    packet.begin(service, operation, psn);
    packet.destination = 1;
    packet.destinationQpn = 0x123456;
    packet.dmaLength = 70_000;
    packet.aeth = 77;
    packet.rare().immediate = 0x0a0b0c0d;
    packet.rare().sourceQpn = 0x321;
    packet.rare().compareAdd = 5;
    packet.rare().swap = 6;
    if (operation == BthOperation.ATOMIC_ACKNOWLEDGE) {
      packet.payloadBytes = RdmaPacket.ATOMIC_BYTES;
      packet.writableData()[0] = 9;
    } else if (operation.name().matches("(SEND|WRITE|READ_RESPONSE).*")) {
      packet.payloadBytes = packet.isLast() ? 13 : 256;
    }
    return packet;
  }

  private static List<Long> opcodesWith(List<Frame> frames, String field, String value) {
    return frames.stream()
        .filter(frame -> frame.text(field).equals(value))
        .map(frame -> frame.number("bth.opcode"))
        .filter(opcode -> opcode < FIRST_XRC_OPCODE)
        .toList();
  }

  private static FrameFormat format(String... settings) {
    return FrameFormat.of(Runs.source(List.of(settings)).check().fabric());
  }
}
