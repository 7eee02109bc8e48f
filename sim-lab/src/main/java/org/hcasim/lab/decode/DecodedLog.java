package org.hcasim.lab.decode;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.hcasim.hca.inspect.Annotation;

/** All that {@code decode} found in one input: at least one descriptor or printed error. */
public final class DecodedLog {
  private final List<Descriptor> descriptors;
  private final List<PrintedError> errors;
  private final List<String> notices;

  DecodedLog(List<Descriptor> descriptors, List<PrintedError> errors, List<String> notices) {
    this.descriptors = descriptors;
    this.errors = errors;
    this.notices = notices;
  }

  /** Messages about input that was skipped, and why. */
  public List<String> notices() {
    return notices;
  }

  /**
   * One object for each descriptor or, if there are none, for each printed error. Users' scripts
   * rely on one object for each descriptor, so if the log has both, the printed errors go inside
   * the first object.
   */
  public List<ObjectNode> json() {
    List<ObjectNode> printed = errors.stream().map(PrintedError::json).toList();
    if (descriptors.isEmpty()) {
      return printed;
    }
    List<ObjectNode> dumped = descriptors.stream().map(Descriptor::json).toList();
    if (!printed.isEmpty()) {
      dumped.get(0).putArray("printed_errors").addAll(printed);
    }
    return dumped;
  }

  /** In the order of the input, with each repeat counted and not shown. */
  public String text() {
    Map<String, List<Descriptor>> alike =
        descriptors.stream()
            .collect(
                Collectors.groupingBy(
                    DecodedLog::content, LinkedHashMap::new, Collectors.toList()));
    List<Map.Entry<Integer, String>> parts = new ArrayList<>();
    alike
        .values()
        .forEach(same -> parts.add(Map.entry(same.get(0).line(), same.get(0).text(same.size()))));
    errors.forEach(error -> parts.add(Map.entry(error.line(), error.text())));
    parts.sort(Map.Entry.comparingByKey());
    return parts.stream().map(Map.Entry::getValue).collect(Collectors.joining("\n"));
  }

  private static String content(Descriptor descriptor) {
    Annotation bytes = descriptor.annotation();
    return descriptor.family() + descriptor.kind() + bytes.bytesAsHex(0, bytes.lengthBytes());
  }
}
