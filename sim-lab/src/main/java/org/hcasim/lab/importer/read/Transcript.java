package org.hcasim.lab.importer.read;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.MultimapBuilder;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.hcasim.core.BadInputException;
import org.hcasim.core.Format;
import org.hcasim.core.param.Names;
import org.hcasim.lab.paste.PastedLine;
import org.hcasim.lab.paste.Wrapping;
import org.jspecify.annotations.Nullable;

/**
 * What the tools said, gathered from any number of texts. Each reader sees every line and takes
 * those that it knows, so tools can come in any order, between prompts and prose.
 */
public final class Transcript {
  public static final int MAX_LINES = 500_000;

  /** The most ports, and the most PCI functions. */
  static final int MAX_DEVICES = 10_000;

  /** No tool prints a longer line, so longer ones are passed over. */
  private static final int MAX_LINE_LENGTH = 4_096;

  private final DeviceReader devices = new DeviceReader();
  private final LspciReader lspci = new LspciReader();
  private final TopoReader topo = new TopoReader();
  private final SubnetReader subnet = new SubnetReader();
  private final List<String> wrapped = new ArrayList<>();
  private int lineCount;

  /** Reads one more text, and returns the names of the tools found in it. */
  public List<String> add(String source, String text) {
    List<ToolLine> lines =
        PastedLine.of(text)
            .filter(line -> !line.text().isEmpty() && line.whole().length() <= MAX_LINE_LENGTH)
            .limit(MAX_LINES - lineCount + 1L)
            .map(line -> new ToolLine(source, line))
            .toList();
    lineCount += lines.size();
    if (lineCount > MAX_LINES) {
      throw new BadInputException(
          source + ": the input is past the limit of " + Format.count(MAX_LINES, "line"));
    }
    Wrapping.find(text, Transcript::continues)
        .ifPresent(
            line -> wrapped.add(Names.printable(source) + ":" + line + ": " + Wrapping.NOTICE));
    List<String> tools = new ArrayList<>();
    for (Collection<ToolLine> ofOneWriter : byWriter(lines)) {
      tools.addAll(devices.read(ofOneWriter));
      if (lspci.read(ofOneWriter)) {
        tools.add("lspci");
      }
      if (topo.read(ofOneWriter)) {
        tools.add("nvidia-smi topo");
      }
    }
    if (subnet.read(lines)) {
      tools.add("ibnetdiscover");
    }
    return tools.stream().distinct().toList();
  }

  /**
   * pdsh and srun mix the lines of their hosts. The numbers of grep -n only look like such tags.
   */
  private static Collection<Collection<ToolLine>> byWriter(List<ToolLine> lines) {
    ListMultimap<String, ToolLine> tagged =
        MultimapBuilder.linkedHashKeys().arrayListValues().build();
    lines.forEach(line -> tagged.put(line.pasted().writer(), line));
    ListMultimap<String, ToolLine> grouped =
        MultimapBuilder.linkedHashKeys().arrayListValues().build();
    for (ToolLine line : lines) {
      String writer = line.pasted().writer();
      grouped.put(tagged.get(writer).size() > 1 ? writer : "", line);
    }
    return grouped.asMap().values();
  }

  public List<DevicePort> ports() {
    return devices.ports();
  }

  public List<PciFunction> functions() {
    return lspci.functions();
  }

  public @Nullable GpuMatrix gpus() {
    return topo.matrix();
  }

  public @Nullable Subnet subnet() {
    return subnet.subnet();
  }

  /** A sentence for each line that a tool printed and that could not be used. */
  public List<String> unreadable() {
    List<String> all = new ArrayList<>(devices.unreadable());
    all.addAll(lspci.unreadable());
    all.addAll(subnet.unreadable());
    return all;
  }

  /** A sentence for each text whose lines were wrapped. */
  public List<String> wrapped() {
    return wrapped;
  }

  private static boolean continues(PastedLine start, PastedLine rest) {
    return LspciReader.continues(start.text(), rest.text())
        || TopoReader.continues(start.text(), rest.text())
        || SubnetReader.continues(start.whole(), rest.text());
  }
}
