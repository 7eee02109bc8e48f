package org.hcasim.lab.decode;

import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.Multimaps;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.hcasim.core.BadInputException;
import org.hcasim.hca.verbs.Status;
import org.hcasim.lab.decode.Decoder.Known;
import org.hcasim.lab.decode.Descriptor.Kind;
import org.hcasim.lab.paste.Wrapping;
import org.jspecify.annotations.Nullable;

/** Explains every dump and every printed completion error in a log. */
public final class LogDecoder {
  private static final int MAX_NOTICES = 10;
  private static final int MAX_DISTINCT_ERRORS = 1000;

  private final @Nullable AdapterFamily typed;
  private final Known known;

  /** With no family, that of each dump or error comes from the log. */
  public LogDecoder(@Nullable String family, Known known) {
    this.typed = family == null ? null : AdapterFamily.typed(family);
    this.known = known;
  }

  /**
   * A dump that cannot be decoded gives a notice if something else in the log can be, and an error
   * otherwise.
   */
  public DecodedLog decode(String text, String source) {
    List<HexDump> dumps = HexDump.findAll(text, source);
    List<ErrorLine> lines = ErrorLines.find(text);
    List<AdapterFamily> inLog = AdapterFamily.shownIn(text);
    boolean hasReports = lines.stream().anyMatch(ErrorLine::isReport);
    List<Descriptor> descriptors = new ArrayList<>();
    List<String> refusals = new ArrayList<>();
    for (HexDump dump : dumps) {
      boolean isStray =
          dump.lengthBytes() < HexRows.ROW_BYTES || (dump.isInSentence() && !dump.isNamed());
      try {
        descriptors.addAll(hasReports && isStray ? List.of() : decode(dump, inLog));
      } catch (BadInputException e) {
        refusals.add(String.valueOf(e.getMessage()));
      }
    }
    // A status inside a sentence counts only if the log has no error report and no dump.
    if (hasReports || !descriptors.isEmpty()) {
      lines = lines.stream().filter(ErrorLine::isReport).toList();
    }
    List<String> notices = new ArrayList<>();
    WrappedErrors.firstLine(text)
        .ifPresent(line -> notices.add(source + ":" + line + ": " + Wrapping.NOTICE));
    if (descriptors.isEmpty() && lines.isEmpty() && !notices.isEmpty()) {
      throw new BadInputException(notices.get(0));
    } else if (descriptors.isEmpty() && lines.isEmpty()) {
      throw new BadInputException(
          refusals.isEmpty()
              ? source
                  + ": found no hex dump and no line that reports a failed completion; paste the"
                  + " line with the status, or the rows of hex that the driver logged, or pass raw"
                  + " bytes through xxd"
              : refusals.get(0));
    }
    refusals.stream().limit(MAX_NOTICES).forEach(each -> notices.add(each + " (left aside)"));
    if (refusals.size() > MAX_NOTICES) {
      notices.add(source + ": " + (refusals.size() - MAX_NOTICES) + " more dumps were left aside");
    }
    if (descriptors.isEmpty() && !known.equals(Known.NOTHING)) {
      notices.add("--as, --qp-type, --opcode and --words are about dumps, and none was read");
    }
    boolean isOneFamily = inLog.size() == 1 && !AdapterFamily.showsForeignDriver(text);
    AdapterFamily usual = typed == null && isOneFamily ? inLog.get(0) : typed;
    List<PrintedError> errors = errors(lines, descriptors, usual, source);
    if (typed != null) {
      errors.stream()
          .filter(error -> !typed.name().equals(error.identity().family()))
          .findFirst()
          .ifPresent(
              error ->
                  notices.add(
                      source
                          + ":"
                          + error.line()
                          + ": this line shows another family than --family, and is read as it shows"));
    }
    return new DecodedLog(descriptors, errors, notices);
  }

  private List<Descriptor> decode(HexDump dump, List<AdapterFamily> inLog) {
    if (typed != null) {
      return new Decoder(typed, known).decode(dump);
    }
    List<AdapterFamily> inHeading = AdapterFamily.shownIn(dump.heading());
    List<AdapterFamily> shown = inHeading.isEmpty() ? inLog : inHeading;
    if (shown.size() == 1) {
      return new Decoder(shown.get(0), known).decode(dump);
    }
    // Bytes are seldom a valid error CQE by chance, so a family for which they are one is the right
    // family.
    List<List<Descriptor>> readings =
        (shown.isEmpty() ? AdapterFamily.ALL : shown)
            .stream()
                .map(family -> asErrorCqes(dump, family))
                .filter(cqes -> !cqes.isEmpty())
                .toList();
    if (readings.stream().map(cqes -> cqes.get(0).annotation().facts()).distinct().count() != 1) {
      throw dump.error(
          "the text does not show which adapter wrote this dump; give --family "
              + String.join(", ", AdapterFamily.ALL.stream().map(AdapterFamily::name).toList())
              + " or an adapter's name");
    }
    String families =
        String.join(" or ", readings.stream().map(cqes -> cqes.get(0).family()).toList());
    for (Descriptor cqe : readings.get(0)) {
      cqe.annotation()
          .note(
              "The family comes from the bytes, which are an error CQE only of "
                  + families
                  + " (see --family).");
    }
    return readings.get(0);
  }

  private List<Descriptor> asErrorCqes(HexDump dump, AdapterFamily family) {
    try {
      List<Descriptor> read = new Decoder(family, known).decode(dump);
      return read.stream().allMatch(LogDecoder::isErrorCqe) ? read : List.of();
    } catch (BadInputException e) {
      return List.of();
    }
  }

  private static boolean isErrorCqe(Descriptor descriptor) {
    Status status = descriptor.annotation().status();
    return descriptor.kind() == Kind.CQE
        && descriptor.annotation().problems().isEmpty()
        && status != Status.SUCCESS
        && status != Status.GENERAL_ERR
        && status != null;
  }

  /** The errors that say more than the dumps do, with their repeats counted. */
  private static List<PrintedError> errors(
      List<ErrorLine> lines,
      List<Descriptor> descriptors,
      @Nullable AdapterFamily usual,
      String source) {
    ImmutableListMultimap<Object, Descriptor> byStatus =
        Multimaps.index(descriptors, each -> each.annotation().facts().getOrDefault("status", ""));
    Map<PrintedError.Identity, PrintedError> errors = new LinkedHashMap<>();
    for (ErrorLine line : lines) {
      PrintedError error = ErrorInterpreter.of(line, familyOf(line, usual));
      if (byStatus.get(String.valueOf(error.identity().status())).stream()
          .noneMatch(error::describes)) {
        PrintedError first = errors.putIfAbsent(error.identity(), error);
        if (first != null) {
          first.addRepeat(error);
        } else if (errors.size() > MAX_DISTINCT_ERRORS) {
          throw new BadInputException(
              source + ": more than 1000 different errors; paste the first of them");
        }
      }
    }
    return withoutEchoes(List.copyOf(errors.values()));
  }

  private static @Nullable AdapterFamily familyOf(ErrorLine line, @Nullable AdapterFamily usual) {
    boolean isMlx5 = line.printer() == Printer.MLX5_QP_EVENT;
    List<AdapterFamily> shown = AdapterFamily.shownIn(isMlx5 ? "mlx5" : line.text());
    return shown.size() == 1
        ? shown.get(0)
        : AdapterFamily.showsForeignDriver(line.text()) ? null : usual;
  }

  /**
   * Drops a bare status, as in prose or an exception, if another line gives that status with more
   * detail.
   */
  private static List<PrintedError> withoutEchoes(List<PrintedError> errors) {
    Set<Status> detailed = EnumSet.noneOf(Status.class);
    errors.stream()
        .filter(error -> !error.isBare())
        .map(error -> error.identity().status())
        .filter(Objects::nonNull)
        .forEach(detailed::add);
    return errors.stream()
        .filter(error -> !error.isBare() || !detailed.contains(error.identity().status()))
        .toList();
  }
}
