package org.hcasim.lab.capture;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.hcasim.core.BadInputException;
import org.hcasim.core.Engine;
import org.hcasim.core.Format;
import org.hcasim.core.Time;
import org.hcasim.core.param.Names;
import org.hcasim.fabric.Fabric;
import org.hcasim.fabric.link.Link;
import org.hcasim.fabric.link.LinkTap;
import org.hcasim.fabric.link.Packet;
import org.hcasim.hca.device.frame.FrameFormat;

/**
 * A capture of one run. Each link's frames wait at its sender for some microseconds; then a control
 * action writes those of all links, by time and then by link. So the file does not depend on the
 * partitions, and little of it is ever in memory.
 */
final class Capture {
  private static final int MOST_LINKS = 64;
  private static final long WRITE_PERIOD_PS = 10 * Time.US;

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Frame(long timePs, byte[] block) {}

  private final CaptureRequest request;
  private final Consumer<byte[]> out;
  private final Fabric fabric;
  private final Engine engine;
  private final FrameFormat format;
  private final List<Tap> taps = new ArrayList<>();

  private long writtenBytes;
  private long writtenFrames;

  /** The time of the first frame that did not fit. It changes only while no event runs. */
  private long fullPs = Time.NEVER;

  /**
   * Starts the file, before the run.
   *
   * @param firstSender the host whose cables are captured if the request names no link
   * @throws BadInputException if a name fits no link, or the names fit too many
   */
  Capture(CaptureRequest request, Fabric fabric, String firstSender, Consumer<byte[]> out) {
    this.request = request;
    this.fabric = fabric;
    this.out = out;
    engine = fabric.engine();
    format = FrameFormat.of(fabric.config());
    Set<Link> links = find(request.links().isEmpty() ? List.of(firstSender) : request.links());
    write(PcapngBlocks.sectionHeader());
    for (Link link : links) {
      Tap tap = new Tap(taps.size(), link);
      taps.add(tap);
      fabric.tap(link, tap);
      write(PcapngBlocks.interfaceDescription(link.name(), format.linkType()));
    }
  }

  /** Writes the last frames, once the run has ended, and says what the file holds. */
  String finish() {
    writeBefore(Time.NEVER);
    String links =
        taps.size() > 2
            ? taps.size() + " links"
            : String.join(" and ", taps.stream().map(tap -> tap.link.name()).toList());
    String text =
        "packets.pcap has "
            + Format.count(writtenFrames, "frame")
            + " of "
            + Names.printable(links)
            + ".";
    if (fullPs != Time.NEVER) {
      text +=
          " It ends at %s, where it reached its limit of %s; raise --pcap-limit, or choose a time with --pcap-window."
              .formatted(Format.time(fullPs), Format.count(request.limitBytes(), "byte"));
    }
    int extraBytes = fabric.config().given().extraHeaderBytes();
    if (extraBytes != format.extraHeaderBytes()) {
      text +=
          " The frames lack the %s bytes of fabric.extra_header, which is the size of no header that this layer has."
              .formatted(extraBytes);
    }
    return text;
  }

  private Set<Link> find(List<String> names) {
    Set<Link> links = new LinkedHashSet<>(fabric.findLinks(names));
    if (links.size() > MOST_LINKS) {
      throw new BadInputException(
          "these are %s links, and at most %s can be captured; a host, a switch or a <-> b counts both directions, and a -> b one"
              .formatted(links.size(), MOST_LINKS));
    }
    return links;
  }

  /** No frame that is yet to be sent can start before this time. */
  private void writeBefore(long timePs) {
    List<Frame> due = new ArrayList<>();
    for (Tap tap : taps) {
      tap.frames.stream().filter(frame -> frame.timePs() < timePs).forEach(due::add);
      tap.frames.removeIf(frame -> frame.timePs() < timePs);
    }
    due.sort(Comparator.comparingLong(Frame::timePs));
    for (Frame frame : due) {
      if (fullPs == Time.NEVER && writtenBytes + frame.block().length > request.limitBytes()) {
        fullPs = frame.timePs();
      }
      if (fullPs == Time.NEVER) {
        write(frame.block());
        writtenFrames++;
      }
    }
  }

  private void write(byte[] block) {
    out.accept(block);
    writtenBytes += block.length;
  }

  private final class Tap implements LinkTap {
    private final int number;
    private final Link link;
    private final List<Frame> frames = new ArrayList<>();
    private long nextWritePs;

    Tap(int number, Link link) {
      this.number = number;
      this.link = link;
    }

    @Override
    public void packetSent(Packet packet, long startPs, boolean willBeLost) {
      if (wants(startPs)) {
        add(startPs, format.frame(packet, startPs), willBeLost ? "Lost on this link" : "");
      }
    }

    @Override
    public void pauseFrameSent(int lane, boolean pause, long nowPs) {
      if (wants(nowPs)) {
        add(nowPs, format.pauseFrame(link, lane, pause), "");
      }
    }

    private boolean wants(long timePs) {
      return fullPs == Time.NEVER
          && timePs >= request.window().fromPs()
          && timePs < request.window().toPs();
    }

    private void add(long timePs, byte[] frame, String comment) {
      frames.add(new Frame(timePs, PcapngBlocks.packet(number, timePs, frame, comment)));
      if (timePs >= nextWritePs) {
        nextWritePs = timePs + WRITE_PERIOD_PS;
        // Writing changes nothing in the model, so its order among control actions is free.
        engine.afterLookahead(nextWritePs, Integer.MAX_VALUE, () -> writeBefore(engine.nowPs()));
      }
    }
  }
}
