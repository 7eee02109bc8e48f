package org.hcasim.lab.decode;

import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.hcasim.core.BadInputException;
import org.hcasim.hca.inspect.Annotation;
import org.hcasim.hca.inspect.Annotator;
import org.hcasim.hca.verbs.Opcode;
import org.hcasim.hca.verbs.QpType;
import org.hcasim.lab.decode.Descriptor.Kind;
import org.jspecify.annotations.Nullable;

/**
 * Decodes a dump as descriptors of one family. The kind of descriptor comes from the user's flag,
 * otherwise from the log's text, and otherwise from the only kind for which the bytes are valid.
 */
public final class Decoder {
  /** How a group of several bytes was printed. */
  public enum Words {
    /** Its digits are its bytes in memory order. */
    MEMORY,
    /** It is a number as a little-endian host prints it, last byte first. */
    LITTLE
  }

  /** What the user knows of a dump; each may be null. */
  public record Known(
      @Nullable Kind kind,
      @Nullable QpType qpType,
      @Nullable Opcode opcode,
      @Nullable Words words) {
    static final Known NOTHING = new Known(null, null, null, null);

    public Known {
      if (opcode != null && kind != null && kind != Kind.SEND) {
        throw new BadInputException(
            "--opcode is that of a send WQE; leave it out, or give --as send");
      }
    }
  }

  /** The descriptors under one interpretation of a dump, or why it is invalid. */
  private record Reading(List<Descriptor> descriptors, String objection) {
    static Reading impossible(String objection) {
      return new Reading(List.of(), objection);
    }

    boolean fits() {
      return objection.isEmpty();
    }
  }

  private static final int SEGMENT_BYTES = 16;
  private static final int MAX_WQE_BYTES = 4096;
  private static final Pattern CUE =
      Pattern.compile(
          "(?i)(?<cqe>cqe|\\bcqn\\b|completion|\\bwc error)"
              + "|(?:(?<srq>\\bsrq)|(?<recv>\\b(?:rq|recv|receive))|(?<send>\\b(?:sq|send)))[ _]wqe\\W{0,3}$"
              + "|wqe[ _]dump|dump[ _]wqe|wqe:");

  private final String family;
  private final Annotator annotator;
  private final Known known;

  Decoder(AdapterFamily family, Known known) {
    this.family = family.name();
    this.annotator = family.annotator();
    this.known = known;
  }

  List<Descriptor> decode(HexDump dump) {
    Kind kind = known.kind() != null ? known.kind() : kindNamedIn(dump.heading());
    boolean grouped = dump.groupBytes() > 1 && dump.groupBytes() <= Long.BYTES;
    Reading reading = read(dump, dump.bytes(known.words() == Words.LITTLE), kind);
    if (grouped && known.words() == null && !Arrays.equals(dump.bytes(true), dump.bytes(false))) {
      Reading reversed = read(dump, dump.bytes(true), kind);
      // A big-endian driver's own log prints bytes in memory order. For other logs the order cannot
      // be known.
      if (annotator.byteOrder() == ByteOrder.LITTLE_ENDIAN && reversed.fits()) {
        if (reading.fits()) {
          throw dump.error(
              "its groups of digits make sense both as bytes in memory order and as little-endian"
                  + " numbers; give --words memory or --words little");
        }
        reading = reversed;
        for (Descriptor each : reading.descriptors()) {
          each.annotation().note("The groups of digits make sense only as little-endian numbers.");
        }
      } else if (reversed.fits() && reading.descriptors().isEmpty()) {
        throw dump.error(
            reading.objection()
                + "; if a debugger or od printed these as numbers, give --words little");
      }
    }
    if (reading.descriptors().isEmpty()) {
      throw dump.error(reading.objection());
    }
    reading.descriptors().forEach(this::noteUnusedHints);
    return reading.descriptors();
  }

  private @Nullable Kind kindNamedIn(String heading) {
    Kind kind = null;
    for (Matcher cue = CUE.matcher(heading); cue.find(); ) {
      kind =
          cue.group("cqe") != null
              ? Kind.CQE
              : cue.group("srq") != null
                  ? Kind.SRQ
                  : cue.group("recv") != null
                      ? Kind.RECV
                      : cue.group("send") != null ? Kind.SEND : null;
    }
    return known.opcode() != null ? Kind.SEND : kind;
  }

  private Reading read(HexDump dump, byte[] bytes, @Nullable Kind kind) {
    if (kind != null && kind != Kind.CQE) {
      return wqe(dump, bytes, kind);
    }
    Reading cqes = completions(dump, bytes, kind != null);
    Reading send = wqe(dump, bytes, Kind.SEND);
    // A WQE without an opcode has few invalid forms, so being valid does not prove that the bytes
    // are one.
    boolean sure =
        send.fits() && send.descriptors().get(0).annotation().facts().containsKey("opcode");
    boolean oneCqeLong = bytes.length == annotator.cqeSizes().get(0);
    if (kind != null && (cqes.fits() || !sure || known.kind() != null)) {
      return cqes;
    } else if (sure) {
      if (cqes.fits()) {
        send.descriptors().get(0).annotation().note("If this is a CQE after all, give --as cqe.");
      }
      return send;
    } else if (cqes.fits() && (oneCqeLong || !send.fits())) {
      return cqes;
    } else if (cqes.fits()) {
      return Reading.impossible(
          "these "
              + bytes.length
              + " bytes can be CQEs or a WQE; give --as cqe, send, recv or srq");
    } else if (send.fits() && bytes.length > annotator.cqeSizes().get(0)) {
      return send;
    }
    return Reading.impossible(
        "this is no "
            + family
            + " CQE ("
            + cqes.objection()
            + ")"
            + (send.fits() ? "" : " and no send WQE (" + send.objection() + ")")
            + "; check --family, or say what it is with --as cqe, send, recv or srq");
  }

  private Reading completions(HexDump dump, byte[] bytes, boolean named) {
    int usual = annotator.cqeSizes().get(0);
    if (bytes.length % usual != 0) {
      return Reading.impossible(
          "the dump has %s bytes, and a CQE of %s has %s; a row may be missing, cut short or wrapped"
              .formatted(bytes.length, family, usual));
    }
    Reading first = completions(dump, bytes, usual);
    // Drivers log only CQEs of the usual size, so a longer CQE in a log is two dumps mixed
    // together.
    if (!first.fits() && (!named || known.kind() != null)) {
      for (int size : annotator.cqeSizes()) {
        Reading other =
            size == usual || bytes.length != size ? first : completions(dump, bytes, size);
        if (other.fits()) {
          return other;
        }
      }
    }
    if (!first.fits() && bytes.length > usual && known.kind() == null) {
      return Reading.impossible(
          "it is as long as "
              + bytes.length / usual
              + " CQEs, but in one "
              + first.objection()
              + "; the rows of several processes may be mixed");
    }
    return first;
  }

  private Reading completions(HexDump dump, byte[] bytes, int size) {
    List<Descriptor> cqes = new ArrayList<>();
    for (int at = 0; at < bytes.length; at += size) {
      Annotation cqe =
          new Annotation(Arrays.copyOfRange(bytes, at, at + size), annotator.byteOrder());
      annotator.completion(cqe);
      cqes.add(new Descriptor(family, Kind.CQE, dump.line(), cqe));
    }
    return judged(cqes);
  }

  private Reading wqe(HexDump dump, byte[] bytes, Kind kind) {
    if (bytes.length % SEGMENT_BYTES != 0 || bytes.length > MAX_WQE_BYTES) {
      return Reading.impossible(
          "a WQE is whole segments of 16 bytes, 4096 at most, and the dump has " + bytes.length);
    }
    Annotation wqe = new Annotation(bytes, annotator.byteOrder());
    QpType type = known.qpType() == null ? QpType.RC : known.qpType();
    Annotator.Hints hints = new Annotator.Hints(type, known.opcode(), kind == Kind.SRQ);
    if (kind == Kind.SEND) {
      annotator.send(wqe, hints);
    } else {
      annotator.receive(wqe, hints);
    }
    return judged(List.of(new Descriptor(family, kind, dump.line(), wqe)));
  }

  private static Reading judged(List<Descriptor> descriptors) {
    return new Reading(
        descriptors,
        descriptors.stream()
            .flatMap(each -> each.annotation().problems().stream())
            .findFirst()
            .orElse(""));
  }

  private void noteUnusedHints(Descriptor descriptor) {
    Annotation annotation = descriptor.annotation();
    Object opcode = annotation.facts().get("opcode");
    if (descriptor.kind() != Kind.SEND && known.qpType() != null) {
      annotation.note("--qp-type matters only for a send WQE.");
    } else if (descriptor.kind() == Kind.SEND && known.qpType() == null) {
      annotation.note("A WQE does not hold its QP's type; this is read as RC (see --qp-type).");
    }
    if (known.opcode() != null && opcode != null && !opcode.equals(known.opcode().name())) {
      annotation.note("The WQE holds its own opcode, so --opcode is left aside.");
    }
  }
}
