package org.hcasim.lab.decode;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.hcasim.core.BadInputException;
import org.hcasim.lab.decode.HexRows.Label;
import org.hcasim.lab.decode.HexRows.Row;
import org.hcasim.lab.paste.PastedLine;
import org.jspecify.annotations.Nullable;

/** The rows of a log that belong together: one descriptor, or several CQEs end to end. */
final class HexDump {
  private static final Pattern HEADING = Pattern.compile("(?i)completion|cqe|wqe|dump");
  private static final Pattern REPEATS = Pattern.compile("(?m)^\\W{0,20}\\*\\s*$");
  private static final Pattern ROW_END = Pattern.compile("\\b\\p{XDigit}{2,16} \\p{XDigit}{2,16}$");
  private static final int SHORTEST_CQE_BYTES = 32;
  private static final int MAX_GAP_BYTES = 4096;

  private final String source;
  private final Row first;
  private final StringBuilder digits = new StringBuilder();
  private Row last;
  private Row lastLabelled;
  private int lastLabelledAt;
  private @Nullable String damage;

  private HexDump(String source, Row first) {
    this.source = source;
    this.first = first;
    this.last = first;
    this.lastLabelled = first;
    first.groups().forEach(digits::append);
  }

  /**
   * Every dump in the text, in order. The rows of ranks or hosts that dump at once are kept apart.
   */
  static List<HexDump> findAll(String text, String source) {
    Set<String> writers = dumpingWriters(text);
    Map<String, HexRows> finders = new LinkedHashMap<>();
    HexRows.Budget budget = new HexRows.Budget(source);
    PastedLine.of(text)
        .forEachOrdered(
            line ->
                finders
                    .computeIfAbsent(
                        writers.contains(line.writer()) ? line.writer() : "",
                        writer -> new HexRows(source, budget))
                    .scan(line));
    List<HexDump> dumps = new ArrayList<>();
    finders.values().forEach(finder -> dumps.addAll(join(finder.rows(), source, budget)));
    // A stray number in another line of the log is no dump, unless there is nothing else.
    if (dumps.stream().anyMatch(dump -> dump.lengthBytes() >= HexRows.ROW_BYTES)) {
      dumps.removeIf(dump -> dump.lengthBytes() < HexRows.ROW_BYTES);
    }
    dumps.sort(Comparator.comparingInt(HexDump::line));
    return dumps;
  }

  /**
   * The tags that precede both a heading and a later row. An offset or a line number can look like
   * a rank, but never appears in both places.
   */
  private static Set<String> dumpingWriters(String text) {
    Set<String> announced = new HashSet<>();
    Set<String> dumping = new HashSet<>();
    PastedLine.of(text)
        .filter(line -> !line.writer().isEmpty())
        .forEachOrdered(
            line -> {
              if (!ROW_END.matcher(line.text()).find()) {
                if (HEADING.matcher(line.text()).find()) {
                  announced.add(line.writer());
                }
              } else if (announced.contains(line.writer())) {
                dumping.add(line.writer());
              }
            });
    return dumping.size() > 1 ? dumping : Set.of();
  }

  private static List<HexDump> join(List<Row> rows, String source, HexRows.Budget budget) {
    List<HexDump> dumps = new ArrayList<>();
    boolean leadsWithOffset =
        rows.size() > 1
            && rows.stream()
                .allMatch(row -> row.lengthBytes() == HexRows.ROW_BYTES + row.groupBytes());
    for (Row found : rows) {
      Row row = leadsWithOffset && found.groups().size() > 1 ? withLeadingLabel(found) : found;
      HexDump open = dumps.isEmpty() ? null : dumps.get(dumps.size() - 1);
      int before = open == null ? 0 : open.lengthBytes();
      if (open != null && open.takes(row)) {
        budget.spend(Math.max(0, open.lengthBytes() - before - row.lengthBytes()));
      } else if (row.lengthBytes() >= Integer.BYTES) {
        dumps.add(new HexDump(source, row));
      }
    }
    return dumps;
  }

  private static Row withLeadingLabel(Row row) {
    List<String> groups = row.groups();
    String lead = groups.get(0);
    return new Row(
        row.line(),
        groups.subList(1, groups.size()),
        lead.length() <= 2 * Long.BYTES ? new Label(lead, false) : null,
        row.standsAlone(),
        row.linesBefore(),
        row.prefix());
  }

  /** Adds or skips the row. Returns false if the row starts another dump. */
  private boolean takes(Row row) {
    Label label = row.label();
    Label previous = lastLabelled.label();
    if (row.groupBytes() != groupBytes()
        && Math.min(row.groupBytes(), groupBytes()) <= Long.BYTES) {
      if (row.groups().size() == 1 && row.standsAlone() && row.groupBytes() <= Long.BYTES) {
        // hexdump ends with the total, which also ends a run of equal rows.
        repeatUpTo(new Label(row.groups().get(0), false).value(), row);
      }
      return row.lengthBytes() < HexRows.ROW_BYTES;
    }
    boolean restarts = previous == null && label != null && label.isFirstOffset();
    boolean isProse = lengthBytes() < HexRows.ROW_BYTES && !first.standsAlone() && previous == null;
    if (restarts || (isProse && row.lengthBytes() > lengthBytes())) {
      return false;
    }
    boolean follows = label != null && previous != null && label.value() == nextOffset(previous);
    if (!follows && label != null && previous != null && areOffsets(previous, label)) {
      if (label.value() <= previous.value()) {
        return false;
      }
      if (!repeatUpTo(label.value(), row) && damage == null) {
        damage =
            "%s:%s: the row at offset 0x%s is missing, cut short or wrapped; this one is at 0x%s"
                .formatted(
                    source,
                    row.line(),
                    Long.toHexString(nextOffset(previous)),
                    Long.toHexString(label.value()));
      }
    } else if (!follows && isWhole() && isOfAnotherForm(row)) {
      return row.lengthBytes() < HexRows.ROW_BYTES;
    } else if (!follows && row.lengthBytes() < last.lengthBytes() && !row.standsAlone()) {
      if (row.groups().size() == 1) {
        return true;
      }
    } else if (!follows && followsHeading(row)) {
      return false;
    }
    if (label != null) {
      lastLabelled = row;
      lastLabelledAt = lengthBytes();
    }
    last = row;
    row.groups().forEach(digits::append);
    return true;
  }

  private boolean isWhole() {
    return lengthBytes() > first.lengthBytes() && lengthBytes() % SHORTEST_CQE_BYTES == 0;
  }

  /**
   * Whether the row is unrelated hex after a dump: it has another length, or lacks the dump's
   * offsets.
   */
  private boolean isOfAnotherForm(Row row) {
    Label label = last.label();
    boolean hasOffsets = label != null && label.marked() && label.value() == lastLabelledAt;
    boolean isRegular = first.lengthBytes() == last.lengthBytes();
    return (hasOffsets && row.label() == null)
        || (isRegular
            && row.lengthBytes() != last.lengthBytes()
            && (row.lengthBytes() > last.lengthBytes()
                ? last.lengthBytes() >= HexRows.ROW_BYTES
                : !row.standsAlone()));
  }

  /** Words that precede every line, such as {@code cqe_dump:}, are not a heading. */
  private static boolean followsHeading(Row row) {
    long inPrefix = HEADING.matcher(row.prefix()).results().count();
    return row.linesBefore()
        .lines()
        .anyMatch(line -> HEADING.matcher(line).results().count() > inPrefix);
  }

  private long nextOffset(Label previous) {
    return previous.value() + lengthBytes() - lastLabelledAt;
  }

  /**
   * Line numbers, ranks and timestamps also precede rows, but only offsets increase by the length
   * of a row.
   */
  private boolean areOffsets(Label previous, Label next) {
    int step = Math.min(HexRows.ROW_BYTES, Integer.highestOneBit(first.lengthBytes()));
    long distance = next.value() - previous.value();
    return previous.value() % step == 0
        && next.value() % step == 0
        && distance != 0
        && Math.abs(distance) <= MAX_GAP_BYTES;
  }

  /** Fills in the repeated rows that hexdump replaces with a star. */
  private boolean repeatUpTo(long offset, Row row) {
    Label previous = lastLabelled.label();
    long missing = previous == null ? 0 : offset - nextOffset(previous);
    if (missing <= 0
        || missing > MAX_GAP_BYTES
        || missing % last.lengthBytes() != 0
        || !REPEATS.matcher(row.linesBefore()).find()) {
      return false;
    }
    digits.append(String.join("", last.groups()).repeat((int) missing / last.lengthBytes()));
    return true;
  }

  int lengthBytes() {
    return digits.length() / 2;
  }

  /** The bytes in each group of digits. */
  int groupBytes() {
    return first.groupBytes();
  }

  int line() {
    return first.line();
  }

  /** Whether it is one long number among other words, as a hash or an id is. */
  boolean isInSentence() {
    return first.groups().size() == 1 && first.groupBytes() > Long.BYTES && !first.standsAlone();
  }

  /** Whether the words just before it call it a descriptor or a dump. */
  boolean isNamed() {
    return HEADING.matcher(first.prefix()).find();
  }

  /** The text before the dump. */
  String heading() {
    return first.linesBefore() + first.prefix();
  }

  /**
   * The digits as they stand or, for numbers printed by a little-endian host, each group reversed.
   */
  byte[] bytes(boolean littleEndianGroups) {
    if (damage != null) {
      throw new BadInputException(damage);
    }
    byte[] written = HexFormat.of().parseHex(digits);
    int size = groupBytes();
    if (!littleEndianGroups || size > Long.BYTES) {
      return written;
    }
    byte[] bytes = new byte[written.length];
    for (int i = 0; i < bytes.length; i++) {
      bytes[i] = written[i - i % size + size - 1 - i % size];
    }
    return bytes;
  }

  BadInputException error(String problem) {
    return new BadInputException(source + ":" + line() + ": " + problem);
  }
}
