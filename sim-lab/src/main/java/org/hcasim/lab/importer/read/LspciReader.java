package org.hcasim.lab.importer.read;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Range;
import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.hcasim.core.Format;
import org.hcasim.core.param.Names;
import org.jspecify.annotations.Nullable;

/**
 * Reads lspci -vv. Indentation is ignored. Where grep has cut the headings away, a line that comes
 * again starts the next function.
 */
final class LspciReader {
  private static final Pattern LINK =
      Pattern.compile("Speed ([\\d.]++) ?GT/s[^,]*+, *+Width x(1|2|4|8|16|32)\\b");

  /** Virtual functions and empty slots have no link. */
  private static final Pattern NO_LINK = Pattern.compile("Speed unknown|Width x0");

  private static final ImmutableList<String> GIGATRANSFERS =
      ImmutableList.of("2.5", "5", "8", "16", "32", "64");
  private static final Pattern PART_ID =
      Pattern.compile("(?:\\b(?:15b3|14e4):|(?:Mellanox|Broadcom).* Device )(\\p{XDigit}{4})\\b");
  private static final String SIZE = "(128|256|512|1024|2048|4096) bytes";

  private enum LspciField {
    HEADING("(?<![\\w.])(" + PciAddress.SYNTAX + ") [\\w -]{3,60}+(?:\\[\\p{XDigit}{4}])?: .*"),
    NUMA_NODE("NUMA node: *+(\\d{1,4})\\b"),
    BUSES("Bus: primary=.*secondary=(\\p{XDigit}{2}), subordinate=(\\p{XDigit}{2})"),
    SIZES("MaxPayload " + SIZE + ", *+MaxReadReq " + SIZE),
    CAPABLE("\\bLnkCap: *+(?:Port|Speed|Supported).*"),
    STATUS("\\bLnkSta: *+Speed.*");

    private final Pattern pattern;

    LspciField(String pattern) {
      this.pattern = Pattern.compile(pattern);
    }
  }

  private final List<PciFunction> functions = new ArrayList<>();
  private final List<String> unreadable = new ArrayList<>();
  private final Map<LspciField, MatchResult> fields = new EnumMap<>(LspciField.class);
  private final Set<PciTrait> traits = EnumSet.noneOf(PciTrait.class);
  private @Nullable ToolLine start;
  private int namelessCount;

  /** Returns whether the lines hold any of lspci's. */
  boolean read(Collection<ToolLine> lines) {
    int before = functions.size();
    for (ToolLine line : lines) {
      for (LspciField field : LspciField.values()) {
        Matcher found = field.pattern.matcher(line.text());
        if (found.find()) {
          take(field, found.toMatchResult(), line);
          break;
        }
      }
      for (PciTrait trait : PciTrait.values()) {
        if (trait.isIn(line.text())) {
          traits.add(trait);
        }
      }
    }
    endFunction();
    return functions.size() > before;
  }

  /** Whether the rest of a heading, which names the product, is on the next line. */
  static boolean continues(String start, String rest) {
    return LspciField.HEADING.pattern.matcher(start).find()
        && !rest.matches(".*(?:[:$#] |:$|\\$$).*|--");
  }

  List<PciFunction> functions() {
    return functions;
  }

  List<String> unreadable() {
    return unreadable;
  }

  private void take(LspciField field, MatchResult found, ToolLine line) {
    if (field == LspciField.HEADING || fields.containsKey(field)) {
      endFunction();
    }
    start = start == null ? line : start;
    fields.put(field, found);
    if (field == LspciField.STATUS && link(field) == null && !NO_LINK.matcher(line.text()).find()) {
      unreadable.add(line.place() + ": cannot read " + Names.quote(line.text()));
    }
  }

  private void endFunction() {
    if (start != null && !fields.keySet().equals(Set.of(LspciField.NUMA_NODE))) {
      if (functions.size() == Transcript.MAX_DEVICES) {
        throw start.error(
            "the input is past the limit of "
                + Format.count(Transcript.MAX_DEVICES, "PCI function"));
      }
      MatchResult heading = fields.get(LspciField.HEADING);
      Integer firstBus = number(LspciField.BUSES, 1, 16);
      Integer lastBus = number(LspciField.BUSES, 2, 16);
      functions.add(
          new PciFunction(
              start.place(),
              heading == null ? "slot" + ++namelessCount : heading.group(1),
              heading == null ? null : PciAddress.of(heading.group(1)),
              heading == null ? null : product(heading.group()),
              link(LspciField.STATUS),
              link(LspciField.CAPABLE),
              number(LspciField.SIZES, 1, 10),
              number(LspciField.SIZES, 2, 10),
              number(LspciField.NUMA_NODE, 1, 10),
              firstBus == null || lastBus == null || firstBus > lastBus
                  ? null
                  : Range.closed(firstBus, lastBus),
              Sets.immutableEnumSet(traits)));
    }
    fields.clear();
    traits.clear();
    start = null;
  }

  private static @Nullable AdapterProduct product(String heading) {
    AdapterProduct named = AdapterProduct.namedIn(heading);
    Matcher id = PART_ID.matcher(heading);
    return named == null && id.find()
        ? AdapterProduct.withPartId(Integer.parseInt(id.group(1), 16))
        : named;
  }

  private @Nullable TrainedLink link(LspciField field) {
    MatchResult line = fields.get(field);
    Matcher link = LINK.matcher(line == null ? "" : line.group());
    if (!link.find()) {
      return null;
    }
    int gen = GIGATRANSFERS.indexOf(link.group(1).replace(".0", "")) + 1;
    return gen == 0 ? null : new TrainedLink(gen, Integer.parseInt(link.group(2)));
  }

  private @Nullable Integer number(LspciField field, int group, int radix) {
    MatchResult line = fields.get(field);
    return line == null ? null : Integer.valueOf(line.group(group), radix);
  }
}
